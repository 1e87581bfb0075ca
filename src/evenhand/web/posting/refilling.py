"""Putting what was typed back into a page's form. It works on the HTML, so no form can forget."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from evenhand.web.posting.posts import Post

_NOT_TYPED = ("hidden", "password", "file", "submit")


@dataclass
class _Control:
    tag: str
    attributes: dict[str, str | None]
    start: int
    end: int
    """For a text area, where its text ends."""
    options: list["_Control"] = field(default_factory=list)
    folds: list["_Control"] = field(default_factory=list)
    """The `details` around a form."""
    text: str = ""

    @property
    def value(self) -> str:
        return self.get("value") if "value" in self.attributes else " ".join(self.text.split())

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def written(self, **changes: str | bool) -> str:
        pairs = (
            name if value is None or value is True else f'{name}="{escape(value)}"'
            for name, value in (self.attributes | changes).items()
            if value is not False
        )
        return f"<{self.tag} {' '.join(pairs)}>"


class _Forms(HTMLParser):
    """Each form of a page, as its own tag and then its controls."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.found: list[list[_Control]] = []
        self._lines = [0, *(line.end() for line in re.finditer("\n", html))]
        self._open: list[_Control] = []
        self._folds: list[_Control] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self._place()
        control = _Control(tag, dict(attrs), start, start + len(self.get_starttag_text() or ""))
        if tag == "details":
            self._folds.append(control)
        elif tag == "form":
            control.folds, self._open = list(self._folds), [control]
            self.found.append(self._open)
        elif self._open and tag in ("input", "select", "textarea", "button"):
            self._open.append(control)
        elif self._open and tag == "option":
            self._open[-1].options.append(control)

    def handle_data(self, data: str) -> None:
        if self.lasttag == "option" and self._open and self._open[-1].options:
            option = self._open[-1].options[-1]
            option.text = option.text or data

    def handle_endtag(self, tag: str) -> None:
        if tag == "details":
            del self._folds[-1:]
        elif tag == "form":
            self._open = []
        elif self._open and tag == "textarea":
            self._open[-1].end = self._place()

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column


def refilled(html: str, address: str, post: Post) -> str | None:
    """None if the page, which is at `address`, lacks the form that was posted."""
    forms = [form for form in _Forms(html).found if _posts_to(form, address, post.action)]
    if not forms:
        return None
    # The rows of a table can each have a form, which only a hidden field or a button tells apart.
    form, *controls = max(forms, key=lambda form: sum(_was_sent(c, post) for c in form))
    typed = defaultdict[str, list[str]](list)
    for name, value in post.typed:
        typed[name].append(value)
    changes = [(fold, fold.written(open=True)) for fold in form.folds]
    changes += [change for c in controls for change in _filled(c, typed[c.get("name")])]
    parts, done = [], 0
    for changed, text in changes:
        parts += [html[done : changed.start], text]
        done = changed.end
    return "".join([*parts, html[done:]])


def _posts_to(form: list[_Control], address: str, action: str) -> bool:
    targets = [form[0].get("action"), *filter(None, (c.get("formaction") for c in form))]
    paths = [unquote(urlsplit(urljoin(address, target)).path) for target in targets]
    return form[0].get("method") == "post" and action in paths


def _was_sent(control: _Control, post: Post) -> bool:
    is_fixed = control.tag == "button" or control.get("type") == "hidden"
    return is_fixed and (control.get("name"), control.get("value")) in post.typed


def _filled(control: _Control, values: list[str]) -> list[tuple[_Control, str]]:
    """The tags to rewrite. Controls that share a name take its values in turn."""
    kind = control.get("type")
    if kind in ("checkbox", "radio"):
        return [(control, control.written(checked=control.attributes.get("value", "on") in values))]
    if "multiple" in control.attributes:
        return [(o, o.written(selected=o.value in values)) for o in control.options]
    if not values or control.tag == "button" or "disabled" in control.attributes:
        return []
    value = values.pop(0)
    if control.tag == "select":
        return [(o, o.written(selected=o.value == value)) for o in control.options]
    if control.tag == "textarea":
        # Browsers drop a line break that comes first, so one that was typed needs another.
        return [(control, f"{control.written()}\n{escape(value)}")]
    return [] if kind in _NOT_TYPED else [(control, control.written(value=value))]
