// What every design in pdf.txt can use. The applicant arrives as JSON.
#let p = json(bytes(sys.inputs.person))
#let sans = "Liberation Sans"
#let wide = "DejaVu Sans"
#let navy = rgb("#24405e")
#set page(paper: "us-letter", margin: 44pt)
#set text(size: 10pt)
#let big(size, body, ..style) = text(size: size, hyphenate: false, ..style, body)
#let spaced(size, body, by: 0.25em) = big(size, upper(body), tracking: by)
#let typed(words) = upper(words).split(" ").map(w => w.clusters().join(" ")).join("\u{a0}\u{a0}\u{a0}")
#let icon(sign) = text(font: wide, sign)
#let photo = circle(radius: 38pt, fill: luma(200))
#let badge(size, letters) = circle(radius: size * 1.2, stroke: navy, inset: 0pt, align(center + horizon, big(size, letters)))
#let lines(..items) = items.pos().join(linebreak())
#let plain(title) = block(above: 13pt, big(12pt, strong(title)))
#let ruled(title) = block(above: 13pt)[#big(13pt, smallcaps(title)) #box(width: 1fr, line(length: 100%))]
#let airy(title) = block(above: 15pt, spaced(11pt, title))
#let loud(title) = block(above: 14pt, big(19pt, strong(title)))
#let quiet(title) = block(above: 13pt, strong(upper(title)))
#let details = (p.phone, p.email, p.street, p.town)
#let icons = ([#icon("☎") #p.phone], [#icon("✉") #p.email], [#icon("⌂") #p.street, #p.town], [#icon("⚑") #p.handle])
#let job-right(j) = [*#j.title* #h(1fr) #j.dates \ #emph(j.employer) #h(1fr) #j.place #list(..j.points)]
#let job-left(j) = grid(columns: (98pt, 1fr), gutter: 9pt, j.dates, [*#j.title*, #j.employer #list(..j.points)])
#let job-stacked(j) = [*#j.title* \ #j.employer | #j.dates #list(..j.points)]
#let jobs(style) = p.jobs.map(style).join(parbreak())
#let school = lines(strong(p.degree), p.school, p.studied)
#let about(head, title: "Profile") = [#head(title) #p.summary]
#let work(head, style: job-right, title: "Experience") = [#head(title) #jobs(style)]
#let study(head) = [#head("Education") #school]
#let skills(head) = [#head("Skills") #lines(..p.skills)]
#let tongues(head) = [#head("Languages") #lines("English", "Spanish")]
#let main(head, style: job-right) = [#about(head) #work(head, style: style)]
#let side(head) = [#skills(head) #study(head) #tongues(head)]
#let body(head, style: job-right) = [#main(head, style: style) #study(head) #head("Skills") #p.skills.join(", ")]
#let two(left, right, widths: (165pt, 1fr)) = grid(columns: widths, gutter: 22pt, left, right)
#let banner(body) = block(width: 100%, fill: navy, inset: 16pt, text(fill: white, body))
#let at(x, y, width, body) = place(top + left, dx: x, dy: y, block(width: width, body))
#let hanging(title, body) = grid(columns: (100pt, 1fr), gutter: 12pt, strong(upper(title)), body)
