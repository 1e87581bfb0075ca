"""The examples on the public data, and the page that is generated from their saved results."""

import re
import runpy
from pathlib import Path

import pytest

import evenhand
from evenhand.mitigation.compare import read
from evenhand.mitigation.preparing.split import describe, make_folds

EXAMPLES = Path(__file__).parents[2] / "examples"
RENDER = runpy.run_path(str(EXAMPLES / "render_results.py"))
FILES = {
    "german-credit": "german-credit/german.data",
    "taiwan-credit": "taiwan-credit/default_of_credit_card_clients.csv",
    "boston-mortgages": "boston-hmda/HMDA.csv",
}


def verdicts(result, metric):
    return {track.name: track.change[metric].verdict for track in result.tracks[1:]}


def test_the_pages_tables_are_those_of_the_saved_results():
    written = RENDER["PAGE"].read_text(encoding="utf-8")
    assert re.findall(r"<!-- from (\S+)\.json", written) == list(FILES)
    assert written == RENDER["page"]()


@pytest.mark.parametrize("name", FILES)
def test_the_pages_figures_are_those_of_the_saved_results(name):
    def numbers(svg):
        return [float(n) for n in re.findall(r'(?<=[\s">])-?\d+\.\d+(?=[\s"<])', svg)]

    for path, (_, svg) in RENDER["figures"](name).items():
        saved = (RENDER["PAGE"].parent / path).read_text(encoding="utf-8")
        assert len(numbers(svg)) > 50
        assert numbers(saved) == pytest.approx(numbers(svg), abs=0.005)


@pytest.mark.parametrize("name", FILES)
def test_a_saved_result_is_of_todays_spec_data_and_split(name, public_data):
    saved = RENDER["load"](name)
    spec = evenhand.Spec.load(EXAMPLES / f"{name}.toml")
    assert saved.provenance.settings | {"folds": 0} == spec.to_dict() | {"folds": 0}
    dataset = read(public_data / FILES[name], spec, None)
    assert describe(dataset, make_folds(dataset.people, len(saved.folds), 0), 0) == saved.split


def test_the_pages_prose_holds():
    german, taiwan, boston = map(RENDER["load"], FILES)
    assert german.tracks[0].auc.value >= 0.76
    assert german.recorded.impact_ratio.high < 1
    assert german.tracks[0].impact_ratio.low > 0.8
    assert max(track.decisions_changed for track in german.tracks) < 50
    for metric in ("impact_ratio", "accuracy", "auc"):
        assert not {"better", "worse"} & set(verdicts(german, metric).values())

    assert taiwan.tracks[0].auc.value >= 0.765
    assert 0.8 < taiwan.tracks[0].impact_ratio.low < taiwan.tracks[0].impact_ratio.high < 1
    assert "better" not in verdicts(taiwan, "impact_ratio").values()
    assert taiwan.track("alternative").change["impact_ratio"].difference.value < 0.01

    baseline, reweighing, constrained, _, alternative = boston.tracks
    assert baseline.impact_ratio.value < 0.8 < alternative.impact_ratio.value
    assert baseline.auc.value - alternative.auc.value <= 0.025
    assert alternative.impact_ratio.value <= reweighing.impact_ratio.value + 0.01
    assert verdicts(boston, "accuracy")["reweighing"] == "indistinguishable"
    assert verdicts(boston, "accuracy")["constrained"] == "worse"
    assert constrained.parity_difference.high < constrained.training_parity_difference
    assert list(boston.proxies.giveaways) == ["insurance"]


def card_of(name, folder, **settings):
    spec = EXAMPLES / f"{name}.toml"
    return evenhand.train(folder / FILES[name], spec=spec, search_folds=2, **settings).card


def test_a_short_search_on_german_credit(public_data):
    card = card_of("german-credit", public_data, folds=5, trials=4)
    assert card.tracks[0].auc.value >= 0.76
    assert card.recorded.impact_ratio.value == pytest.approx((201 / 310) / (499 / 690))


def test_a_short_search_on_taiwan(public_data):
    assert card_of("taiwan-credit", public_data, trials=2).tracks[0].auc.value >= 0.765


def test_a_short_search_lifts_boston_over_four_fifths(public_data):
    card = card_of("boston-mortgages", public_data, folds=5, trials=2, track="alternative")
    baseline, alternative = card.tracks
    assert card.recorded.impact_ratio.value == pytest.approx((243 / 339) / (1852 / 2041))
    assert baseline.impact_ratio.value < 0.8 < alternative.impact_ratio.value
    assert baseline.auc.value - alternative.auc.value <= 0.025


def test_german_credits_code_for_women_is_refused(public_data, tmp_path):
    spec = evenhand.Spec.load(EXAMPLES / "german-credit.toml")
    rows = [
        line.split() for line in (public_data / FILES["german-credit"]).read_text().splitlines()
    ]
    lines = [[*spec.columns, "status"], *([*row, row[8]] for row in rows)]
    (tmp_path / "g.txt").write_text("\n".join(map(" ".join, lines)))
    with pytest.raises(evenhand.DataError, match="Female has 'A92'"):
        evenhand.compare(tmp_path / "g.txt", spec=spec, columns=[])
