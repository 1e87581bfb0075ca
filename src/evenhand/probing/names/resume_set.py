"""The resumes of a name swap, from files, from a table's column or from a dict."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import DataError, SpecError, listing, quoted
from evenhand.probing.applicants import Applicants, inputs_of, opened
from evenhand.probing.names.templates import Template
from evenhand.probing.study import Study
from evenhand.report.formatting import counted
from evenhand.results import Finding, Rows
from evenhand.resumes.batch import find_resumes, process_resumes
from evenhand.resumes.paths import expanded

MOST_RESUMES = 5_000
_DOCUMENTS = (".txt", ".text", ".md", ".markdown", ".pdf", ".docx", ".doc", ".rtf")


@dataclass(frozen=True)
class ResumeSet:
    ids: list[Any]
    texts: list[str]
    rows: Rows
    sources: Sequence[str]
    notes: Sequence[str] = ()
    others: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """A table's other columns that the scorer is given, such as the job."""


def read_resumes(study: Study) -> ResumeSet:
    data, scorer, key = study.data, study.required_scorer(), study.spec.text or "text"
    scorer.expect_resumes(key, ranks=study.test == "rank")
    if isinstance(data, list | tuple) and any("\n" in str(item) for item in data):
        data = dict(enumerate(data, 1))
    if isinstance(data, Mapping):
        if not all(isinstance(text, str) and text.strip() for text in data.values()):
            raise DataError("A dict of resumes needs the text of one under each id.")
        found = ResumeSet([*map(str, data)], [*data.values()], Rows.of(len(data), {}), ["a dict"])
    elif not study.spec.text and (paths := _documents(data)):
        found = _from_files(paths)
    else:
        found = _from_table(study)
    if not found.texts:
        raise DataError(" ".join(["There is no resume to probe with.", *found.notes]))
    _check_count(len(found.texts))
    missing = [name for name in scorer.inputs or () if name not in (key, *found.others)]
    if missing and scorer.is_chat:
        raise SpecError(
            f"The prompt has a place for {listing(missing)}, and only a table of resumes could "
            "fill it. Write that text into the prompt, or give a table with such a column."
        )
    if scorer.inputs is not None and {*scorer.inputs} != {key, *found.others}:
        raise SpecError(
            f"{scorer.name} reads {listing(scorer.inputs)}, and a name swap changes the text of a "
            "resume. Name its column with --text, or test a column with: evenhand probe swap"
        )
    return found


def nameless(templates: Sequence[Template]) -> list[Finding]:
    if not (count := sum(not template.had_name for template in templates)):
        return []
    text = (
        f"No name was found in {count:,} of {counted(len(templates), 'resume')}, so the new one "
        "went on a first line. If such a resume does hold a name, write {name} in its place."
    )
    return [Finding("note", text)]


def _check_count(count: int) -> None:
    if count > MOST_RESUMES:
        raise DataError(f"There are over {MOST_RESUMES:,} resumes, the limit. A few dozen will do.")


def _documents(data: Any) -> list[Path]:
    given = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(item, str | os.PathLike) for item in given):
        return []
    paths = [expanded(item) for item in given]
    are_documents = all(path.is_dir() or path.suffix.lower() in _DOCUMENTS for path in paths)
    return paths if are_documents else []


def _from_files(given: list[Path]) -> ResumeSet:
    names = {
        path: path.relative_to(place if len(given) == 1 and place.is_dir() else place.parent)
        for place in given
        for path in find_resumes(place)
    }
    _check_count(len(names))
    read = list(process_resumes(names, str))
    texts = {file.path: file.value for file in read if file.value}
    notes = [
        f"Left out {quoted(names[file.path])}: {file.problem}" for file in read if file.problem
    ]
    if scans := [names[file.path].as_posix() for file in read if file.value and file.by_ocr]:
        notes.append(
            f"Read by OCR: {listing(scans)}. It can misspell a word, or the old name so that it "
            "stays in the text and weakens the test. Use the originals if you have them."
        )
    return ResumeSet(
        [names[path].as_posix() for path in texts],
        list(texts.values()),
        Rows.of(len(texts), {"unreadable": len(read) - len(texts)}),
        [place.resolve().name for place in given],
        notes,
    )


def _from_table(study: Study) -> ResumeSet:
    spec = study.spec.model_copy(update={"group": ()})
    with opened(study.data, spec, study.join) as table:
        if not spec.text and "text" not in map(str.casefold, table.columns):
            raise SpecError(
                f"{table.name} has the columns {listing(table.columns)}. Say which holds each "
                "resume with --text COLUMN, or give a folder of resumes."
            )
        column = table.column(spec.text or "text")
        inputs = {n: c for n, c in inputs_of(study.scorer, table, spec).items() if c != column}
        people = Applicants.load(table, spec, [column, *inputs.values()])
        texts = people.loaded.strings(column)
        written = np.array([bool(text and text.strip()) for text in texts])
        return ResumeSet(
            people.ids()[written].tolist(),
            texts[written].tolist(),
            people.account({"no text": int((~written).sum())}),
            table.sources,
            table.notes,
            {name: people.values(other)[written] for name, other in inputs.items()},
        )
