"""The size of a run of Word text, which it can inherit through several styles."""

from contextlib import suppress
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Element = Any

_WORDS_DEFAULT = 10.0
_DEEPEST_STYLE = 20


class Sizes:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        normal = styles.find(f"{W}style[@{W}type='paragraph'][@{W}default='1']")
        defaults = styles.find(f"{W}docDefaults/{W}rPrDefault")
        self._default = _stated(defaults) or _WORDS_DEFAULT
        self._normal = _stated(normal) or self._default

    def of_paragraph(self, paragraph: Element) -> float:
        style = paragraph.find(f"{W}pPr/{W}pStyle")
        return self._normal if style is None else self._of_style(style) or self._default

    def of_run(self, run: Element) -> float | None:
        return _stated(run) or self._of_style(run.find(f"{W}rPr/{W}rStyle"))

    def _of_style(self, reference: Element) -> float | None:
        for _ in range(_DEEPEST_STYLE):
            style = None if reference is None else self._styles.get(reference.get(f"{W}val"))
            if style is None:
                break
            if size := _stated(style):
                return size
            reference = style.find(f"{W}basedOn")
        return None


def _stated(element: Element) -> float | None:
    size = None if element is None else element.find(f"{W}rPr/{W}sz")
    if size is not None:
        value = size.get(f"{W}val", "")
        with suppress(ValueError):
            return float(value[:-2]) if value.endswith("pt") else int(value) / 2
    return None
