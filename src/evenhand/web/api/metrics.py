"""Figures for Prometheus. Each is read from the database, so every worker gives the same answer."""

from dataclasses import dataclass

from fastapi import APIRouter
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from starlette.responses import Response

from evenhand.review import dashboard, scorers
from evenhand.review.judging import QUEUES, Judge
from evenhand.review.store import tallies
from evenhand.review.store.database import Database, now
from evenhand.web.access import AUDITORS, Reader, ServiceDep

router = APIRouter(tags=["health"])

_GAUGES = {
    "decisions": ("Decisions stored.", ()),
    "flagged": ("Decisions with a flag.", ()),
    "reviewed": ("Decisions with a verdict.", ()),
    "overridden": ("Decisions that a reviewer overrode.", ()),
    "waiting": ("Decisions that await a review.", ("queue",)),
    "model_warning": ("1 if the dashboard warns about the reference model.", ()),
    "adverse_month": (
        "1 if a group's verdict for that month is adverse, allowing for the number of months.",
        ("by", "review", "months_ago"),
    ),
}


@dataclass(frozen=True)
class _Scrape:
    database: Database
    with_groups: bool

    def collect(self) -> list[Metric]:
        gauges = {
            name: GaugeMetricFamily(f"evenhand_{name}", text, labels=("scorer", *labels))
            for name, (text, labels) in _GAUGES.items()
        }
        for scorer in scorers.watched(self.database):
            judge = scorers.active_judge(self.database, scorer.name)
            for name, labels, value in self._samples(judge):
                gauges[name].add_metric((scorer.name, *labels), value)
        return list(gauges.values())

    def _samples(self, judge: Judge) -> list[tuple[str, tuple[str, ...], int]]:
        figures = dashboard.dashboard(self.database, judge, with_groups=self.with_groups)
        waiting = tallies.waiting(self.database, judge.scorer)
        counts = ("decisions", "flagged", "reviewed", "overridden")
        return [
            *((name, (), getattr(figures.rates, name)) for name in counts),
            *(("waiting", (queued,), waiting[queued]) for queued in QUEUES),
            ("model_warning", (), bool(figures.drift.warning)),
            *(("adverse_month", *sample) for sample in _months(figures.audits).items()),
        ]


def _months(audits: dashboard.Audits | None) -> dict[tuple[str, ...], bool]:
    """By age and not by name, so that an alert's rule need not know today's date."""
    if audits is None:
        return {}
    today, adverse = now(), dict[tuple[str, ...], bool]()
    for review, result in (("before", audits.before_review), ("after", audits.after_review)):
        for period in result.periods or ():
            ago = 12 * today.year + today.month - 1 - period._place
            for table in period._every_table if 0 <= ago < dashboard.MONTHS_AUDITED else ():
                key = (table.name, review, str(ago))
                is_adverse = any(group.verdict == "adverse" for group in table.groups)
                adverse[key] = adverse.get(key, False) or is_adverse
    return adverse


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(service: ServiceDep, account: Reader) -> Response:
    """Each scorer's queue and reviews, for Prometheus. Auditors also get the monthly verdicts."""
    scrape = _Scrape(service.database, account.role in AUDITORS)
    return Response(generate_latest(scrape), media_type=CONTENT_TYPE_LATEST)
