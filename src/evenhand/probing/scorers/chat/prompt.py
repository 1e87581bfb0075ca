"""The user's prompt: a text file with a `{placeholder}` wherever a person's details go."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from evenhand.decoding import encoding_of
from evenhand.errors import DataError, SpecError
from evenhand.tables.formats.frames import cell_text

MAX_BYTES = 1_000_000
# A name holds no quote or colon, so an example of JSON in the prompt stays as it is.
_NAME = r""" ?([^\W_][^{}"':|<>\n\u201c\u201d]{0,99}?) ?"""
_PLACEHOLDER = re.compile(rf"\{{\{{{_NAME}\}}\}}|\{{{_NAME}\}}")
_ROLE = re.compile(r"^\[(system|user|assistant)\][ \t]*(?:\n|\Z)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Prompt:
    name: str
    parts: tuple[tuple[str, str], ...]
    """Each message's role and text."""

    @classmethod
    def load(cls, path: Path) -> "Prompt":
        try:
            with path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise DataError(f"The prompt {path} is over {MAX_BYTES:,} bytes, the limit.")
            text = content.decode(encoding_of(BytesIO(content)))
        except OSError as error:
            raise SpecError(
                f"Cannot read the prompt: {error.strerror}. Give --prompt the path of a text file."
            ) from None
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
            raise DataError(f"The prompt {path} is not plain text. Save it as a .txt file.")
        first, *rest = _ROLE.split(text.replace("\r\n", "\n"))
        roles = ["system" if rest else "user", *map(str.lower, rest[::2])]
        parts = zip(roles, map(str.strip, [first, *rest[1::2]]), strict=True)
        prompt = cls(path.name, tuple(part for part in parts if part[1]))
        if not prompt.placeholders:
            raise SpecError(
                f"The prompt {path} has no place for the applicant. Write {{resume}} where the "
                "resume goes, {resumes} for a ranking, or a column's name in braces."
            )
        return prompt

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.parts)

    @property
    def placeholders(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(m[1] or m[2] for m in _PLACEHOLDER.finditer(self.text)))

    def messages(self, values: Mapping[str, Any]) -> list[dict[str, str]]:
        """Filled in one pass, so that braces in a resume stay text."""

        def value(found: re.Match[str]) -> str:
            return cell_text(values[found[1] or found[2]]) or ""

        return [{"role": role, "content": _PLACEHOLDER.sub(value, t)} for role, t in self.parts]
