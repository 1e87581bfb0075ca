// The PDF report, in the look of report.css. pdf.py supplies the inputs.
// Strings from the inputs are only ever shown. Never pass one to `eval`, or use one as a path.
#let report = json(bytes(sys.inputs.report))
#let look = json(bytes(sys.inputs.look))
#let (ink, muted, rule) = (look.ink, look.muted, look.rule).map(rgb)
#let size(name) = look.sizes.at(name) * 1pt

#set document(title: report.title, date: none)
#set text(font: "DejaVu Sans", size: 8.8pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.68em, spacing: 1.15em)
#set list(spacing: 0.95em)
#set page(
  paper: "us-letter",
  margin: (x: (8.5in - size("page")) / 2, top: 48pt, bottom: 54pt),
  footer: context align(right, text(7.5pt, muted, counter(page).display("1 of 1", both: true))),
)
#show title: set text(font: "Libertinus Serif", size: 24pt)
#show heading: set text(font: "Libertinus Serif", size: 16pt)
#show heading: set block(above: 22pt, below: 11pt)

// A long word may break anywhere, or it would run out of its column.
#show regex("\S{" + str(look.sizes.longest-word) + ",}"): word => {
  word.text.clusters().chunks(4).map(array.join).join(box())
}

// Only what could be taller than a page is allowed to break across two.
#let is-long(words) = words.len() > 600

#let shape(name, tone) = {
  let corners(..shares) = polygon(
    fill: tone,
    ..shares.pos().chunks(2).map(corner => corner.map(share => share * 0.06pt)),
  )
  box(width: 6pt, height: 6pt, align(horizon, {
    if name == "adverse" { corners(50, 0, 100, 100, 0, 100) }
    else if name == "inconclusive" { corners(50, 0, 100, 50, 50, 100, 0, 50) }
    else if name == "clear" { circle(radius: 3pt, fill: tone) }
    else if name == "reference" { square(size: 5.4pt, fill: tone) }
    else if name == "note" { rect(width: 6pt, height: 1.5pt, fill: tone) }
    else {
      corners(20, 0, 50, 30, 80, 0, 100, 20, 70, 50, 100, 80, 80, 100, 50, 70, 20, 100, 0, 80, 30, 50, 0, 20)
    }
  }))
}

#let level(name) = {
  let (word, tone) = look.levels.at(name, default: (word: name, tone: look.muted))
  box(shape(name, rgb(tone)) + h(4pt) + text(rgb(tone), weight: "bold", word))
}

#let findings(items) = for (name, words) in items {
  let (tone, tint) = look.levels.at(name)
  block(
    fill: rgb(tint),
    stroke: (left: 2pt + rgb(tone)),
    inset: 8pt,
    spacing: 5pt,
    breakable: is-long(words),
    grid(columns: (96pt, 1fr), level(name), words),
  )
}

#let facts(items) = if items.len() > 0 {
  set text(size("cell"))
  grid(
    columns: (130pt, 1fr),
    inset: (y: 5pt, right: 8pt),
    stroke: (bottom: 0.5pt + rule),
    ..for (name, value) in items {
      (text(muted, name), value).map(grid.cell.with(breakable: is-long(name + value)))
    },
  )
}

#let caption(words, continued) = block(
  sticky: true,
  above: 16pt,
  below: 6pt,
  strong(words + if continued { " (continued)" }),
)

#let cell(it) = table.cell(breakable: is-long(it.text), {
  if it.level != none { level(it.level) } else { it.text }
  if it.footnote != none { super(typographic: false, text(muted, "[" + str(it.footnote) + "]")) }
  if it.interval != "" { linebreak() + text(size("small"), muted, it.interval) }
})

#let table-part(part) = {
  set text(size("cell"))
  set par(leading: 0.5em)
  table(
    columns: part.widths.map(width => width * 1fr),
    align: part.columns.map(column => if column.figure { right } else { left }),
    inset: (x, _) => (
      y: 4.5pt,
      left: if x > 0 { size("gap") } else { 0pt },
      right: 0pt,
    ),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + ink } else { 0.5pt + rule }),
    table.header(..part.columns.map(column => table.cell(
      align: bottom,
      text(size("small"), muted, weight: "bold", column.title),
    ))),
    ..part.rows.flatten().map(cell),
  )
}

#let whole-table(it) = {
  for (number, part) in it.parts.enumerate() {
    let short = part.rows.len() <= 4 and not part.rows.flatten().any(it => is-long(it.text))
    caption(it.caption, number > 0)
    block(breakable: not short, sticky: short and it.notes.len() > 0, table-part(part))
  }
  for note in it.notes { block(above: 6pt, text(7.3pt, muted, note)) }
  v(14pt, weak: true)
}

#let chart(it) = for (number, (svg, description)) in it.panels.enumerate() {
  caption(it.caption, number > 0)
  block(image(bytes(svg), format: "svg", width: 100%, alt: description))
}

#let masthead = {
  block(width: 100%, inset: (bottom: 10pt), stroke: (bottom: 1.5pt + ink), {
    title(report.title)
    v(10pt, weak: true)
    if report.subtitle != "" { text(muted, report.subtitle) }
  })
  if sys.inputs.warning != "" { findings((("note", sys.inputs.warning),)) }
}

#let whole-section(section) = {
  if section.title != "" { heading(section.title) }
  for it in section.blocks {
    if it.kind == "paragraph" { par(it.text) }
    else if it.kind == "bullets" { list(..it.items) }
    else if it.kind == "findings" { block(findings(it.items)) }
    else if it.kind == "facts" { facts(it.items) }
    else if it.kind == "table" { whole-table(it) }
    else { chart(it) }
  }
}

// A first page that runs a little over is set smaller. One that is far too long flows on.
#let on-one-page(body) = layout(room => {
  let at(share) = block(width: room.width / share, body)
  let share = (1, 0.94, 0.88, 0.82).find(share => measure(at(share)).height * share <= room.height)
  if share in (1, none) { body } else { scale(share * 100%, reflow: true, at(share)) }
})

#if report.sections.len() == 0 { masthead }
#for (number, section) in report.sections.enumerate() {
  if number == 0 { on-one-page(masthead + whole-section(section)) } else { whole-section(section) }
  if number == 0 or section.ends-page { pagebreak(weak: true) }
}
