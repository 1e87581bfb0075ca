"""The one function behind `evenhand probe` and `evenhand.probe`."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, get_args

from evenhand.errors import SpecError, did_you_mean, listing, quoted
from evenhand.probing.records import Test
from evenhand.probing.result import ProbeResult
from evenhand.probing.scorers.base import Scorer
from evenhand.probing.scorers.opening import open_scorer
from evenhand.probing.scorers.vendor import ReturnedScores, VariantWriter
from evenhand.probing.study import Study
from evenhand.resumes.paths import expanded
from evenhand.settings.probe import PROBES, ProbeSettings
from evenhand.settings.spec import SpecLike, settings_for
from evenhand.tables.opening import Data, FilePath


def probe(
    data: Data | Mapping[Any, str],
    test: Test = "swap",
    *,
    scorer: Any = None,
    spec: SpecLike = None,
    group: str | Sequence[str] | None = None,
    join: Data | None = None,
    apply_to: Data | None = None,
    cache: FilePath | None = None,
    write_variants: FilePath | None = None,
    scores: Data | None = None,
    dry_run: bool = False,
    **settings: Any,
) -> ProbeResult:
    """Test a scorer by experiment.

    Args:
        data: A path, a list of paths, or a pandas, Polars or Arrow table. For `names` and `rank`,
            also a folder of resumes, or their texts in a list, or in a dict by id.
        test: `swap`, `names`, `rank`, `similar`, `unaware` or `stability`.
        scorer: A `Model`, a screener, the path of either, a URL, a scikit-learn estimator, or a
            function from a list of rows, as dicts, to their scores; also `"module:name"`.
        spec: A `Spec`, or the path of a spec file. Keywords override it.
        group: The protected columns.
        join: A second table whose columns are added by id.
        apply_to: For `stability`, the people on whom each rebuild decides.
        cache: A file that keeps the scores of a URL or function, so that none is asked for twice.
        write_variants: In place of `scorer`, where to write the variants for a vendor's tool.
        scores: In place of `scorer`, that tool's scores.
        dry_run: For a chat model, only say how many calls and tokens the probe would take.
        **settings: Any other field of `Spec`, such as `from_`, `to` or `cutoff`.

    Raises:
        EvenhandError: The data or the settings need fixing; the message says how.
    """
    _check_name(test)
    if sum(source is not None for source in (scorer, write_variants, scores)) > 1:
        raise SpecError("Give only one of --scorer, --write-variants and --scores.")
    if test in ("similar", "stability") and (write_variants is not None or scores is not None):
        raise SpecError(f"The {test} test makes no variants, so it has none to write or read back.")
    if test != "stability" and apply_to is not None:
        raise SpecError("apply_to is for the stability test.")
    of_resumes = test in ("names", "rank")
    if not of_resumes and isinstance(data, Mapping):
        raise SpecError("Give a path or a table. A dict of resumes is for names and rank.")
    resolved = ProbeSettings.of(settings_for(PROBES[test], spec, {"group": group} | settings))
    opened: Scorer | None
    if write_variants is not None:
        opened = VariantWriter(expanded(write_variants), resolved, resumes=of_resumes)
    elif scores is not None:
        opened = ReturnedScores(scores, resolved)
    else:
        kept = None if cache is None else expanded(cache)
        opened = None if scorer is None else open_scorer(scorer, resolved, kept)
    if dry_run:
        _hold_back(opened, test)
    # Only a scorer that gives chances has a cutoff of its own.
    if test == "stability" or (opened and opened.cutoff is not None):
        resolved = resolved.for_chances()
    # Only the test that is run is imported, since each needs its own heavy libraries.
    module = test if test in ("similar", "unaware") else f"{test}.experiment"
    run = getattr(import_module(f"evenhand.probing.{module}"), test)
    result: ProbeResult = run(Study(test, data, resolved, opened, join, apply_to))
    return result


def _check_name(test: Test) -> None:
    if test not in get_args(Test):
        raise SpecError(
            f"{quoted(test)} is not a test.{did_you_mean(str(test), get_args(Test))} "
            f"The tests are {listing(get_args(Test))}."
        )


def _hold_back(scorer: Scorer | None, test: Test) -> None:
    if not (scorer and scorer.is_chat) or test == "similar":
        raise SpecError("--dry-run is for a test that sends variants to a --chat-model.")
    scorer.dry_run = True
