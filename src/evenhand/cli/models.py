"""evenhand compare, train, predict and reasons"""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import evenhand
from evenhand._atomic import replacing
from evenhand.cli.flags import Files, Join, argument, option, with_settings
from evenhand.cli.probe import Cache
from evenhand.cli.progress import showing_progress
from evenhand.cli.running import Run, tell
from evenhand.errors import OutputError, SpecError
from evenhand.results import Provenance
from evenhand.settings.compare import CompareSettings, TrainSettings
from evenhand.settings.models import PredictSettings
from evenhand.settings.reasons import ReasonsSettings
from evenhand.settings.spec import resolve_spec

_PICTURES = (".png", ".svg", ".pdf")
_ModelAndCards = Annotated[
    list[Path] | None,
    option("PATH", "Where to save the model. Repeat it to save the card, as in card.html."),
]
_Incumbent = Annotated[
    str | None,
    option("COL|SCORER", "The model in use: a column of its scores, or a scorer as for probe."),
]


@with_settings(CompareSettings)
def compare(
    run: Run, files: Files, incumbent: _Incumbent = None, cache: Cache = None, join: Join = None
) -> None:
    """Tell which fairness fix helps, and what it costs, against a tuned baseline."""
    run.check([*files, *(join or ()), *_files_of(incumbent, run)], [cache])
    # Whatever a scorer prints must not mix with the result.
    with showing_progress(), redirect_stdout(sys.stderr):
        result = evenhand.compare(files, spec=run.spec, join=join, incumbent=incumbent, cache=cache)
    _with_column(run, result.provenance).deliver(result, result.warnings)


@with_settings(TrainSettings, out=_ModelAndCards)
def train(
    run: Run, files: Files, incumbent: _Incumbent = None, cache: Cache = None, join: Join = None
) -> None:
    """Train and save one track of a comparison, with its model card."""
    model_path, cards = _model_and_cards(run.out)
    run = replace(run, out=cards)
    run.check([*files, *(join or ()), *_files_of(incumbent, run)], [model_path, cache])
    with showing_progress(), redirect_stdout(sys.stderr):
        model = evenhand.train(files, spec=run.spec, join=join, incumbent=incumbent, cache=cache)
    model.save(model_path)
    _with_column(run, model.card.provenance).deliver(model.card, model.card.warnings)
    tell(f"Wrote {model_path}")


def _files_of(scorer: str | None, run: Run) -> list[Path]:
    return [Path(name) for name in (scorer, run.spec.prompt) if name]


def _with_column(run: Run, made: Provenance) -> Run:
    """A saved spec must name an incumbent that is a column, or it would become a feature."""
    return replace(run, spec=resolve_spec(run.spec, {"incumbent": made.settings.get("incumbent")}))


def _model_and_cards(out: list[Path]) -> tuple[Path, list[Path]]:
    """The model goes to the first path that is not plainly a report's."""
    from evenhand.report.saving import FLAT, WRITERS

    reports = {*WRITERS, *FLAT} - {".json"}
    for at, path in enumerate(out):
        if path.suffix.lower() not in reports:
            return path, out[:at] + out[at + 1 :]
    raise SpecError(
        "Say where to save the model, as in --out model.json. A name that ends like a report's, "
        "such as card.html, gets the model card."
    )


@with_settings(PredictSettings)
def predict(
    run: Run,
    model_file: Annotated[Path, argument("MODEL", "A model saved by train.")],
    files: Annotated[
        list[Path] | None, argument("FILE", "The applications, in any format that audit reads.")
    ] = None,
    card: Annotated[
        bool, option("", "With no FILE: give the model card, and a tree's rules.", "--card")
    ] = False,
    draw: Annotated[
        Path | None, option("PATH", "With no FILE: draw a tree as a .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Apply a saved model: a score, a decision and, if asked, reasons for each row."""
    if bool(files) == bool(card or draw):
        raise SpecError(
            "Give either a FILE of applications to decide on, or --card or --draw to see the model."
        )
    if draw and draw.suffix.lower() not in _PICTURES:
        raise OutputError(f"End the name after --draw with one of {', '.join(_PICTURES)}.")
    run.check([model_file, *(files or ())], [draw])
    with showing_progress("Deciding" if files else "Reading the model"):
        model = evenhand.Model.load(model_file)
        result = model.predict(files, spec=run.spec) if files else model.card
        if draw:
            figure = model.plot()
            with replacing(draw) as scratch:
                figure.savefig(scratch, format=draw.suffix[1:].lower(), dpi=130)
    if files or card or run.out or run.json or run.save_spec:
        run.deliver(result, result.warnings if files else ())
    if draw:
        tell(f"Wrote {draw}")


@with_settings(ReasonsSettings)
def reasons(
    run: Run,
    files: Files,
    scorer: Annotated[
        str | None, option("SCORER", "A saved model, a URL, or module:function.")
    ] = None,
    population: Annotated[
        list[Path] | None,
        option("FILE", "All applicants, for the average; by default, FILE. Repeatable."),
    ] = None,
    cache: Cache = None,
) -> None:
    """Give the principal reasons for each decline by any scorer."""
    run.check([*files, *(population or ()), *_files_of(scorer, run)], [cache])
    with showing_progress(), redirect_stdout(sys.stderr):
        result = evenhand.reasons(
            files, scorer=scorer, spec=run.spec, population=population or None, cache=cache
        )
    run.deliver(result, result.warnings)
