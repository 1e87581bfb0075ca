"""The hiring features of every resume in a folder."""

import hashlib
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from evenhand._version import __version__
from evenhand.errors import DataError, SpecError, quoted
from evenhand.report.formatting import counted
from evenhand.results import RESULT_FORMAT, Finding, Provenance, Rows
from evenhand.resumes.batch import Processed, find_resumes, process_resumes
from evenhand.resumes.features.demographics import (
    FEMALE,
    MINORITY,
    Reported,
    read_demographics,
    unreported,
)
from evenhand.resumes.features.extraction import extract_features
from evenhand.resumes.features.job.description import Job
from evenhand.resumes.features.result import FEATURES, FeaturesResult, ResumeFeatures
from evenhand.resumes.features.tiers import Tiers
from evenhand.resumes.features.value import Value
from evenhand.resumes.paths import FilePath, expanded, name_within
from evenhand.settings.resumes import FeaturesSettings
from evenhand.settings.spec import SpecLike, resolve_spec, settings_for
from evenhand.tables.opening import Data, each_of

logger = logging.getLogger(__name__)

_TABLE_SETTINGS = ("sheet", "header_row", "delimiter", "encoding", "recode")


def resume_features(
    folder: FilePath,
    *,
    spec: SpecLike = None,
    job: FilePath | None = None,
    as_of: date | str | None = None,
    tiers: FilePath | None = None,
    join: Data | None = None,
    **settings: Any,
) -> FeaturesResult:
    """Extract from each resume the features that `explain` takes.

    Args:
        folder: A folder of resumes, with any folders inside it, or one resume.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        job: The path of a job description, or of a list of skills.
        as_of: The day that `Present` means; today by default.
        tiers: The path of a table with the columns `institution` and `tier`.
        join: Self-reported demographics, with the columns `file`, and `sex` or `race`.
        **settings: Any other field of `Spec`, such as `evidence` or `title`.

    Raises:
        EvenhandError: The inputs or the settings need fixing; the message says how.
    """
    resolved = settings_for(
        FeaturesSettings, spec, {"job": job, "as_of": as_of, "tiers": tiers} | settings
    )
    if resolved.job is None:
        raise SpecError("Give --job FILE: a job description, or a list of skills.")
    day = resolved.as_of or date.today()
    table_spec = resolve_spec(None, {key: getattr(resolved, key) for key in _TABLE_SETTINGS})
    wanted = Job.load(resolved.job)
    ranks = Tiers.load(resolved.tiers, table_spec) if resolved.tiers else None
    root = expanded(folder)
    paths = _resumes_in(root, besides=[resolved.job, resolved.tiers, *each_of(join)])
    files = [name_within(root, path) for path in paths]
    join_spec = table_spec.model_copy(update={"sheet": resolved.join_sheet})
    join_on = resolved.first_join_on.rpartition("=")[2]
    reported = None if join is None else read_demographics(join, files, join_on, join_spec)

    # A column that was not asked for is explained once, and not on every row.
    unasked = ("prestige_top", "prestige_low") * (not ranks) + (FEMALE, MINORITY) * (not reported)
    extract = partial(extract_features, job=wanted, as_of=day, tiers=ranks)
    resumes, evidence = [], {}
    for file, done in zip(files, process_resumes(paths, extract, _announce), strict=True):
        values = dict(done.value or {})
        if values and reported:
            values |= reported.by_file.get(file, unreported("Not in the demographics"))
        values = {name: value for name, value in values.items() if name not in unasked}
        evidence[file] = {name: value.evidence for name, value in values.items() if value.evidence}
        resumes.append(_row(file, done, values, evidence[file] if resolved.evidence else None))

    unread = sum(resume.problem is not None for resume in resumes)
    extracted = ascii([(each.file, each.features, evidence[each.file]) for each in resumes])
    sources = (root.resolve().name, *(Path(p).name for p in (resolved.job, resolved.tiers) if p))
    return FeaturesResult(
        format=RESULT_FORMAT,
        kind="resume_features",
        title=resolved.title or "Resume features",
        as_of=day.isoformat(),
        skills=wanted.skill_names,
        findings=tuple(_findings(resumes, resolved, reported)),
        resumes=tuple(resumes),
        rows=Rows.of(len(resumes) - unread, {"unreadable": unread}),
        provenance=Provenance(
            __version__,
            resolved.to_dict() | {"as_of": day.isoformat()},
            None,
            f"sha256:{hashlib.sha256(extracted.encode()).hexdigest()}",
            (*sources, *(reported.sources if reported else ())),
        ),
        _evidence=evidence,
    )


def _resumes_in(root: Path, besides: Sequence[object]) -> list[Path]:
    """The job description is often kept in the same folder, and is no applicant."""
    others = {os.path.realpath(each) for each in besides if isinstance(each, str | os.PathLike)}
    paths = [path for path in find_resumes(root) if os.path.realpath(path) not in others]
    if not paths:
        raise DataError(f"There are no resumes in {quoted(root, 200)}. Check the folder's name.")
    return paths


def _announce(done: int, total: int) -> None:
    logger.info("Read %s of %s resumes", f"{done:,}", f"{total:,}")


def _row(
    file: str,
    done: Processed[Any],
    values: dict[str, Value],
    evidence: dict[str, tuple[str, ...]] | None,
) -> ResumeFeatures:
    features = {name: values[name].value if name in values else None for name in FEATURES}
    notes = {name: value.note for name, value in values.items() if value.note}
    if done.by_ocr:
        notes = {"file": "Read by OCR, which can misread a date or a skill"} | notes
    return ResumeFeatures(file, done.problem, features, notes, evidence)


def _findings(
    resumes: list[ResumeFeatures], spec: FeaturesSettings, reported: Reported | None
) -> Iterator[Finding]:
    if unread := sum(resume.problem is not None for resume in resumes):
        text = f"{counted(unread, 'file')} could not be read, so a person must look at each."
        yield Finding("not_assessable", text)
    affected: Counter[str] = Counter()
    features = defaultdict(set)
    for resume in resumes:
        affected.update(dict.fromkeys(resume.notes.values(), 1))
        for name, note in resume.notes.items():
            features[note].add(name)
    for note, count in affected.most_common():
        names = ", ".join(name for name in ("file", *FEATURES) if name in features[note])
        yield Finding("note", f"{note}: {counted(count, 'resume')} ({names}).")
    yield from (Finding("note", note) for note in (reported.notes if reported else ()))
    if not spec.tiers:
        yield Finding("note", "Prestige is missing, because no --tiers list was given.")
    if not reported:
        yield Finding("note", "Sex and ethnicity are missing: they come only from a --join file.")
    if not spec.as_of:
        yield Finding("note", "Current jobs count up to today. To repeat this run, give --as-of.")
