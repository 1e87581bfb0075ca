"""What one worker holds: its database, its saved models and the folder for uploads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from evenhand.errors import SpecError, listing, quoted
from evenhand.review.errors import NotFoundError
from evenhand.review.store.database import Database
from evenhand.scoring.model import Model

CONFIG_VARIABLE = "_EVENHAND_WORKER_CONFIG"


class Config(BaseModel):
    database: str
    uploads: Path
    models: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Service:
    database: Database
    uploads: Path
    models: dict[str, Model]
    pool: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(4))
    """For work on uploads that can outlast a request."""

    def model(self, name: str | None) -> tuple[str, Model]:
        """The name can be left out when there is only one."""
        if not self.models:
            raise NotFoundError("No model is loaded. Start the service with --model MODEL.")
        if name is None and len(self.models) == 1:
            (name,) = self.models
        if name is None or name not in self.models:
            raise NotFoundError(f"Name one of these as `model`: {listing(self.models)}.")
        return name, self.models[name]


def load_models(paths: Sequence[Path]) -> dict[str, Model]:
    """Each under its file's name, without the extension."""
    names = [path.stem for path in paths]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SpecError(f"Two models would both be named {quoted(twice[0])}. Rename one file.")
    return {path.stem: Model.load(path) for path in paths}
