"""The flags that the probes share, and how any of them is run."""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.cli import options as o
from evenhand.cli import running
from evenhand.cli.progress import showing_progress
from evenhand.errors import SpecError

Scorer = Annotated[
    str | None, o.option("SCORER", "A saved model or screener, a URL, or module:function.")
]
Cutoff = Annotated[
    float | None, o.option("X", "The score that passes; by default, a model's own threshold.")
]
Favorable = Annotated[
    list[str] | None, o.option("VALUE", "An estimator's class that is good for the person.")
]
Feature = Annotated[
    list[str] | None,
    o.option("COL", "A column that the scorer is given; by default, all. Repeatable."),
]
Ignore = Annotated[list[str] | None, o.option("COL", "A column to keep from it. Repeatable.")]
Reference = Annotated[
    list[str] | None, o.option("COL=VALUE", "The group to compare with. Repeatable.")
]
Tolerance = Annotated[float | None, o.option("X", "A shift in score too small to matter.")]
FailOn = Annotated[
    str | None, o.option("WHEN", "Exit with status 1 if adverse, significant or inconclusive.")
]
WriteVariants = Annotated[
    Path | None, o.option("PATH", "For a tool with no API: write the variants here, and stop.")
]
Scores = Annotated[Path | None, o.option("FILE", "That tool's scores for the variants.")]
Score = Annotated[str | None, o.option("COL", "The column of those scores; score by default.")]
Cache = Annotated[
    Path | None, o.option("FILE", "Keep a URL's or function's scores here, to resume from.")
]
BatchSize = Annotated[int | None, o.option("N", "Rows in one call; 20 by default for a URL.")]
Timeout = Annotated[float | None, o.option("SECONDS", "The wait for an answer; 30 by default.")]
Retries = Annotated[int | None, o.option("N", "Further tries of a failed call; 3 by default.")]
RateLimit = Annotated[float | None, o.option("N", "The most calls a second; 10 by default.")]


def run(test: Any, flags: Mapping[str, Any]) -> None:
    """`flags` are the command's parameters."""
    spec = running.settings_from(flags)
    files, out, trees = flags["files"], flags["out"] or (), flags.get("save_tree") or ()
    keys = ("scorer", "join", "apply_to", "cache", "write_variants", "scores")
    given = {key: flags[key] for key in keys if flags.get(key)}
    inputs = [*files, *given.get("apply_to", ()), *given.get("join", ()), given.get("scores")]
    inputs += [Path(name) for name in (given.get("scorer"), spec.name_list) if name]
    saved = [flags["save_spec"], given.get("cache"), *trees]
    if (variants := given.get("write_variants")) and not variants.is_dir():
        saved.append(variants)
    running.check_outputs(inputs, out, saved)
    if trees:
        _check_trees(trees, spec.family)

    import evenhand

    # Whatever a scorer prints must not mix with the result.
    with showing_progress(), redirect_stdout(sys.stderr):
        result = evenhand.probe(files, test, spec=spec, **given)
    if flags["save_spec"]:
        spec.save(flags["save_spec"])
    running.deliver(result, out, flags["json"])
    for path in trees:
        result.save_tree(path)
        running.tell(f"Wrote {path}")
    if spec.fail_on and not variants and result.fails(spec.fail_on):
        running.tell(f"The condition --fail-on {spec.fail_on} holds. {result.headline}")
        raise typer.Exit(running.CONDITION_HOLDS)


def _check_trees(paths: list[Path], family: tuple[str, ...]) -> None:
    from evenhand.probing.result import TREE_FORMATS
    from evenhand.report.saving import check_output

    if family != ("tree",):
        raise SpecError("--save-tree is for a decision tree. Add --family tree.")
    for path in paths:
        check_output(path, TREE_FORMATS)
