"""evenhand probe: paired tests of any scorer."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

import evenhand
from evenhand.cli.flags import Files, Join, argument, option, with_settings
from evenhand.cli.progress import showing_progress
from evenhand.cli.running import Run, tell
from evenhand.errors import SpecError
from evenhand.settings import probe as settings
from evenhand.settings.base import CALLING

app = typer.Typer(help="Test a scorer with matched applicants.", no_args_is_help=True)

Scorer = Annotated[
    str | None, option("SCORER", "A saved model or screener, a URL, or module:function.")
]
Variants = Annotated[
    Path | None,
    option("PATH", "For a tool with no API: write the variants here, and stop.", heading=CALLING),
]
Scores = Annotated[Path | None, option("FILE", "That tool's scores for them.", heading=CALLING)]
Cache = Annotated[
    Path | None,
    option("FILE", "Keep a URL's or function's scores here, to resume from.", heading=CALLING),
]
DryRun = Annotated[
    bool,
    option("", "Only count a chat model's calls and tokens.", "--dry-run", heading=CALLING),
]
Resumes = Annotated[
    list[Path], argument("RESUMES", "A folder of resumes, or a table with one in each row.")
]


def _add_test_of_variants(test: str, summary: str, data: Any = Files) -> None:
    def command(
        run: Run,
        files: data,
        scorer: Scorer = None,
        write_variants: Variants = None,
        scores: Scores = None,
        cache: Cache = None,
        dry_run: DryRun = False,
        join: Join = None,
    ) -> None:
        given = {"write_variants": write_variants, "scores": scores, "cache": cache}
        _probe(run, test, files, (), scorer=scorer, join=join, dry_run=dry_run, **given)

    command.__doc__ = summary
    app.command(test)(with_settings(settings.PROBES[test])(command))


_add_test_of_variants(
    "swap", "Swap a protected value in each row, and see whether the score changes."
)
_add_test_of_variants(
    "names", "Score the same resumes under names typical of different races and sexes.", Resumes
)
_add_test_of_variants(
    "rank", "Have several resumes ranked at once, and see whose names come first.", Resumes
)
_add_test_of_variants(
    "unaware", "Tell whether a scorer reads a protected column, or its other inputs reveal one."
)


@app.command()
@with_settings(settings.SimilarSettings)
def similar(
    run: Run, files: Files, scorer: Scorer = None, cache: Cache = None, join: Join = None
) -> None:
    """Tell whether people with similar merit get similar decisions."""
    _probe(run, "similar", files, scorer=scorer, cache=cache, join=join)


@app.command()
@with_settings(settings.StabilitySettings)
def stability(
    run: Run,
    files: Files,
    apply_to: Annotated[
        list[Path] | None,
        option("FILE", "The people to decide on; by default, a third held back. Repeatable."),
    ] = None,
    scorer: Annotated[
        str | None, option("MODULE:NAME", "A scikit-learn estimator, in place of a family.")
    ] = None,
    save_tree: Annotated[
        list[Path] | None,
        option("PATH", "Write the tree as rules (.txt) or as .png, .svg or .pdf. Repeatable."),
    ] = None,
    join: Join = None,
) -> None:
    """Rebuild a model many times, and show how much its gaps depend on luck."""
    from evenhand.probing.result import TREE_FORMATS
    from evenhand.report.saving import check_output

    if save_tree and run.spec.family != ("tree",):
        raise SpecError("--save-tree is for a decision tree. Add --family tree.")
    for path in save_tree or ():
        check_output(path, TREE_FORMATS)
    _probe(run, "stability", files, save_tree or (), scorer=scorer, apply_to=apply_to, join=join)


def _probe(
    run: Run, test: Any, files: list[Path], trees: Sequence[Path] = (), **given: Any
) -> None:
    given = {key: value for key, value in given.items() if value}
    inputs = [*files, *given.get("apply_to", ()), *given.get("join", ()), given.get("scores")]
    named = (given.get("scorer"), run.spec.name_list, run.spec.prompt)
    inputs += [Path(name) for name in named if name]
    saved = [given.get("cache"), *trees]
    if (variants := given.get("write_variants")) and not variants.is_dir():
        saved.append(variants)
    run.check(inputs, saved)
    # Whatever a scorer prints must not mix with the result.
    with showing_progress(), redirect_stdout(sys.stderr):
        result = evenhand.probe(files, test, spec=run.spec, **given)
    run.deliver(result)
    for path in trees:
        result.save_tree(path)
        tell(f"Wrote {path}")
    if (
        run.spec.fail_on
        and not (variants or given.get("dry_run"))
        and result.fails(run.spec.fail_on)
    ):
        run.fail(result.headline)
