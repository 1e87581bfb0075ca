"""The decisions on a screen as a file, with who reviewed each, when and why."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic_core import from_json
from starlette.responses import Response, StreamingResponse

from evenhand.attribution.reasons import chance_of
from evenhand.errors import DataError
from evenhand.report.flat import write_flat
from evenhand.review import scorers
from evenhand.review.queue import decisions, reviews
from evenhand.review.store.schema import Row
from evenhand.web.service import Service

MOST_IN_A_WORKBOOK = 20_000
"""A workbook is built whole in memory, where CSV is sent a page at a time."""

_KEYS = (
    "id", "candidate", "decided_at", "score", "passed", "bias_score", "band", "proxy_effect",
    "neutral_score", "decisive", "reasons", "model_version", "flag_above", "queued", "verdict",
)  # fmt: skip
WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Download:
    service: Service
    scorer: str
    view: decisions.View
    self_reported: bool
    in_chances: bool = False
    """For people. Programs were promised a pass-or-fail scorer's figures in log-odds."""

    def response(self, chosen: decisions.Filter, kind: Literal["csv", "xlsx"]) -> Response:
        database = self.service.database
        scorers.active_judge(database, self.scorer)
        headers = {"content-disposition": f'attachment; filename="{self.scorer}.{kind}"'}
        pages = decisions.every(database, self.scorer, chosen)
        if kind == "csv":
            # Once the answer has begun, a failure can only cut it short, and cannot say why.
            first = list(islice(parts := self._csv(pages), 1))
            return StreamingResponse(chain(first, parts), media_type="text/csv", headers=headers)
        if decisions.count(database, self.scorer, chosen, MOST_IN_A_WORKBOOK) is None:
            raise DataError(
                f"A workbook takes up to {MOST_IN_A_WORKBOOK:,} decisions, and more than that "
                "match. Narrow the dates, or export as CSV."
            )
        from evenhand.report.workbook import records_workbook

        table = self._columns([row for page in pages for row in page])
        return Response(records_workbook("Decisions", table), 200, headers, WORKBOOK)

    def _csv(self, pages: Iterator[Sequence[Row]]) -> Iterator[bytes]:
        for at, rows in enumerate(pages):
            with TemporaryDirectory(dir=self.service.uploads) as folder:
                write_flat(self._columns(rows), path := Path(folder, "part.csv"), parquet=False)
                written = path.read_bytes().removeprefix(codecs.BOM_UTF8)
            header, end, lines = written.partition(b"\r\n")
            yield lines if at else codecs.BOM_UTF8 + header + end + lines

    def _columns(self, rows: Sequence[Row]) -> Columns:
        database = self.service.database
        judge = scorers.active_judge(database, self.scorer)
        shown: list[Any] = [self.view(database, row) for row in rows]
        table = {key: [decision[key] for decision in shown] for key in _KEYS}
        table["passed_after_review"] = [d["passed"] != (d["verdict"] == "override") for d in shown]
        if self.in_chances and judge.model.unit != "points":
            del table["proxy_effect"]
            for key, name in (("score", "chance"), ("neutral_score", "chance_without_proxies")):
                table[name] = [
                    None if x is None else round(chance_of(x), 4) for x in table.pop(key)
                ]

        # Without `self_reported`, a column is left out if it is hidden or only there to group by.
        settings = judge.settings
        columns = [column for column in settings.features if column not in settings.hidden]
        columns += [*settings.hidden, *settings.groups] * self.self_reported
        features = [from_json(row["features"]) for row in rows]
        own = {column: [record.get(column) for record in features] for column in columns}
        table |= {f"{key} (feature)" if key in table else key: own[key] for key in own}
        # Last, so that every earlier column keeps its place and its name.
        of_reviews = _of_reviews(rows, reviews.trails(database, rows))
        return table | {f"{k} (review)" if k in table else k: v for k, v in of_reviews.items()}


def _of_reviews(rows: Sequence[Row], trails: dict[int, list[Row]]) -> Columns:
    keys = ("review", "reviewer", "reviewed_at", "note", "other_reviews")
    table: Columns = {key: [] for key in keys}
    for row in rows:
        trail = trails[row["number"]]
        last = reviews.standing(row, trail)
        table["review"].append(last and reviews.in_words(row["passed"], last["verdict"]))
        table["reviewer"].append(last and last["reviewer"])
        table["reviewed_at"].append(last and last["at"].replace(microsecond=0))
        table["note"].append(last and last["note"])
        table["other_reviews"].append("\n".join(_line(r) for r in trail if r is not last) or None)
    return table


def _line(review: Row) -> str:
    did = "agreed" if review["verdict"] == "accept" else "overrode"
    undone = ", then undid it" if review["undone_at"] else ""
    if review["passed"] is not None:
        did += f" (the result was then {'passed' if review['passed'] else 'not passed'})"
    line = f"{review['at']:%Y-%m-%d %H:%M} UTC: {review['reviewer']} {did}{undone}."
    return f"{line} {review['note']}".strip()
