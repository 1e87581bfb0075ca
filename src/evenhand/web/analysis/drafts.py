"""An upload's folder: its files, the choices made so far, and the reports that were asked for.

All of it is on disk, so that any worker can show any page, and all of it is deleted together.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from evenhand._atomic import write_bytes
from evenhand.review.errors import NotFoundError
from evenhand.settings.shared import Reading, Rows
from evenhand.settings.spec import Spec, resolve_spec
from evenhand.web import uploads
from evenhand.web.analysis.questions import QUESTIONS, Name, Question
from evenhand.web.wording import Mistake


class Draft(BaseModel):
    """One question's choices as they were typed, mistakes and all."""

    name: Name
    settings: dict[str, Any] = {}
    left_out: dict[str, list[str]] = {}
    """Values that were marked as neither result. A spec says so by not naming them."""
    is_new: bool = True
    """Whether guesses may still fill it in."""
    notice: str | None = None
    mistake: Mistake | None = None

    @property
    def question(self) -> Question:
        return QUESTIONS[self.name]

    def spec(self) -> Spec:
        return resolve_spec(None, self.question.own(self.settings))

    def reading(self) -> Spec:
        return resolve_spec(None, self.part(Reading))

    def part(self, settings: type[BaseModel]) -> dict[str, Any]:
        return {key: value for key, value in self.settings.items() if key in settings.model_fields}


Own = TypeVar("Own", bound=Draft)


class Order(BaseModel):
    """A report's choices, which later changes leave alone."""

    draft: Draft
    at: datetime


@dataclass(frozen=True)
class Upload:
    key: str
    folder: Path

    @property
    def files(self) -> list[Path]:
        return uploads.files_in(self.folder / "file")

    @property
    def joined(self) -> list[Path] | None:
        return uploads.files_in(self.folder / "join") or None

    @property
    def title(self) -> str:
        return ", ".join(path.name for path in self.files)

    def address(self, *steps: object) -> str:
        return "/".join(map(str, ("/audit", self.key, *steps)))

    def draft(self, name: Name) -> Draft:
        """A question that is new to this file starts with the last one's rows and groups."""
        if (path := self.folder / f"draft-{name}.json").exists():
            return Draft.model_validate_json(path.read_bytes())
        draft = Draft(name=name)
        if others := sorted(self.folder.glob("draft-*.json"), key=lambda p: p.stat().st_mtime):
            last = Draft.model_validate_json(others[-1].read_bytes())
            groups = {"group": last.settings["group"]} if "group" in last.settings else {}
            is_alike = last.question.command == draft.question.command
            draft.settings = last.settings if is_alike else last.part(Rows) | groups
            draft.left_out = last.left_out
            draft.is_new = last.is_new or not is_alike
        return draft

    def saved(self, kind: type[Own]) -> Own:
        """The draft of an upload that serves one purpose."""
        return kind.model_validate_json(next(self.folder.glob("draft-*.json")).read_bytes())

    def save(self, draft: Draft) -> None:
        write_bytes(self.folder / f"draft-{draft.name}.json", draft.model_dump_json().encode())

    def place_order(self, draft: Draft) -> int:
        order = Order(draft=draft, at=datetime.now().astimezone())
        numbers = count(1)
        while True:
            path = self.folder / f"order-{(number := next(numbers))}.json"
            with suppress(FileExistsError), path.open("xb") as file:
                file.write(order.model_dump_json().encode())
                return number

    def order(self, number: int) -> Order:
        if not (path := self.folder / f"order-{number}.json").exists():
            raise NotFoundError("There is no such report on this file.")
        return Order.model_validate_json(path.read_bytes())

    def without_folders(self, message: str) -> str:
        """The sender knows a file by its name, and has no use for our folders."""
        for path in (*self.files, *(self.joined or ())):
            message = message.replace(str(path), path.name)
        return message
