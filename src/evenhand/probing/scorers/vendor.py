"""A vendor's tool with no API: the variants go out as files, and the scores come back as one."""

from pathlib import Path
from typing import Any

import numpy as np

from evenhand._atomic import replacing, write_bytes
from evenhand.errors import DataError, OutputError, SpecError, listing, quoted
from evenhand.probing.records import Calls
from evenhand.probing.scorers.base import Batch, Scorer, account, as_scores
from evenhand.report.flat import write_flat
from evenhand.report.saving import FLAT, check_output
from evenhand.settings.probe import ProbeSettings
from evenhand.stats.intervals import Floats
from evenhand.tables.names import folded
from evenhand.tables.opening import Data, open_table
from evenhand.tables.rows import load_rows

ID, SCORE, SHEET = "variant", "score", "scores.csv"


class VariantWriter(Scorer):
    """Writes a table of variants, or a folder with a text file for each. It scores nothing."""

    name = "a vendor's tool"

    def __init__(self, path: Path, spec: ProbeSettings, *, resumes: bool) -> None:
        self._path, self._text = path, spec.text or "text"
        self._score = spec.score or SCORE
        self._as_folder = resumes and path.suffix.lower() not in FLAT
        if not self._as_folder:
            check_output(path, FLAT)
        elif path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise OutputError(f"{path} is not an empty folder. Choose a new one for the variants.")

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        # An old column of scores could be read back as the tool's, and would show no shift.
        if clash := [name for name in batch.columns if folded(name) in (ID, folded(self._score))]:
            raise SpecError(
                f"Column {quoted(clash[0])} clashes with a column of the variants' file. Leave it "
                f"out with --ignore {quoted(clash[0])}."
            )
        # Ids are hashes, so their order does not show the vendor which variants are a pair.
        keys = np.array(batch.keys(), object)
        order = np.argsort(keys)
        keys, columns = keys[order], batch.take(order).columns
        if self._as_folder:
            for key, text in zip(keys, columns[self._text], strict=True):
                write_bytes(self._path / f"{key}.txt", text.encode())
            self._write(self._path / SHEET, {ID: keys, self._score: np.full(len(keys), np.nan)})
        else:
            lists = {n: v.tolist() if v.dtype == object else v for n, v in columns.items()}
            self._write(self._path, {ID: keys, **lists})
        self.instead = self._instructions(len(batch))
        scores = np.full(len(batch), np.nan)
        return scores, account(scores, {"not scored yet": len(batch)})

    def _instructions(self, count: int) -> str:
        sheet = f"fill in {SHEET} there" if self._as_folder else f"add a column {self._score!r}"
        return (
            f"Wrote {count:,} variants to {self._path}. Have the tool score them, {sheet}, and "
            "run the same command with --scores FILE in place of --write-variants."
        )

    @staticmethod
    def _write(path: Path, records: dict[str, Any]) -> None:
        with replacing(path) as scratch:
            write_flat(records, scratch, parquet=path.suffix.lower() == ".parquet")


class ReturnedScores(Scorer):
    advice = (
        " Fill in the file's column of scores, and name it with --score if it has another name."
    )

    def __init__(self, data: Data, spec: ProbeSettings) -> None:
        wanted = [ID, spec.score or SCORE]
        with open_table(data, expected=wanted) as table:
            ids, column = map(table.column, wanted)
            loaded = load_rows(table, [ids, column])
            keys, scores = loaded.strings(ids).tolist(), as_scores(loaded.numbers(column))
            self.name = f"the scores in {', '.join(table.sources)}"
            self._source, self.notes = table.name, table.notes
        self._scores: dict[str, float] = {}
        for written, score in zip(keys, scores.tolist(), strict=True):
            # A tool may report the file that it read, or the PDF that was made of it.
            key = Path((written or "").strip().replace("\\", "/")).stem.lower()
            if key and not np.isnan(score) and self._scores.setdefault(key, score) != score:
                raise DataError(f"{self._source} has two scores for {quoted(written)}. Keep one.")

    def score(self, batch: Batch) -> tuple[Floats, Calls]:
        keys = batch.keys()
        if strangers := sorted(self._scores.keys() - set(keys)):
            raise DataError(
                f"{self._source} has variants that this probe did not make: "
                f"{listing(strangers, 3)}. Use the same data, settings and seed as when the "
                "variants were written."
            )
        scores = np.array([self._scores.get(key, np.nan) for key in keys])
        missing = {"the file has no number for it": int(np.isnan(scores).sum())}
        return scores, account(scores, missing)
