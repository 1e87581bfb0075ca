"""Several rows for one person."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import EvenhandError

STAGES = {"group": "sex", "stage": "stage", "stage_order": "Applied,Screen,Interview,Offer"}
HIRED = {"group": "sex", "decision": "hired", "favorable": "yes"}


def counts(part):
    return {group.name: (group.selected, group.n) for group in part.tables[0].groups}


def reapplying():
    rows = [(f"m{i}", "Male", "yes" if i < 100 else "no") for i in range(200)]
    rows += [(f"f{i}", "Female", "yes") for i in range(100)]
    rows += [(f"f{i}", "Female", "no") for i in range(100, 200) for _ in range(3)]
    return pd.DataFrame(rows, columns=["id", "sex", "hired"])


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_row_for_each_stage_is_one_person(history, ratio, shuffled):
    frame = history({"Male": [400, 320, 280, 200], "Female": [400, 240, 180, 140]})
    frame = frame.sample(frac=1, random_state=0) if shuffled else frame
    result = evenhand.audit(frame, one_per="id", **STAGES)
    assert (result.people, result.rows.read) == (800, 2160)
    assert result.rows.left_out == {"repeat of the same person": 1360}
    assert ratio(result, "Female") == pytest.approx(0.7)
    assert result.tables[0].group("Female").verdict == "adverse"
    assert counts(result.stages[1]) == {"Female": (180, 240), "Male": (280, 320)}


@pytest.mark.parametrize("repeats", [None, "best", "first", "last"])
def test_applying_again_does_not_count_again(repeats):
    result = evenhand.audit(reapplying(), one_per="id", repeats=repeats, **HIRED)
    assert counts(result) == {"Female": (100, 200), "Male": (100, 200)}


def test_rows_that_disagree_need_a_choice(write):
    path = write("id,sex,hired", "7,F,no", "7,F,yes", "8,M,yes", "9,M,no")
    with pytest.raises(EvenhandError, match=r"'hired' for 1 .*'7'.*best.*first.*last"):
        evenhand.audit(path, one_per="id", **HIRED)


@pytest.mark.parametrize("repeats", ["first", "last", "best"])
@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("source", ["files", "relation"])
def test_the_row_chosen_is_the_one_that_pandas_picks(tmp_path, repeats, dated, source):
    rng = np.random.default_rng(1)
    ids = rng.integers(0, 150, 600)
    when = pd.Timestamp("2026-01-10") + pd.to_timedelta(rng.permutation(600) * 25, unit="min")
    frame = pd.DataFrame(
        {
            "id": ids,
            "sex": np.where(ids % 2, "Female", "Male"),
            "hired": rng.choice(["yes", "no"], 600, p=[0.3, 0.7]),
            "when": when.strftime("%m/%d/%Y %I:%M %p"),
        }
    )
    ordered = frame.iloc[np.argsort(when)] if dated else frame
    picked = ordered.groupby("id").agg(
        sex=("sex", "first"), hired=("hired", "max" if repeats == "best" else repeats)
    )
    expected = {s: (sum(p.hired == "yes"), len(p)) for s, p in picked.groupby("sex")}
    data = [tmp_path / "a.csv", tmp_path / "b.csv"]
    frame[:250].to_csv(data[0], index=False)
    frame[250:][frame.columns[::-1]].to_csv(data[1], index=False)
    data = data if source == "files" else duckdb.connect().from_df(frame)
    settings = {"date": "when"} if dated else {}
    result = evenhand.audit(data, one_per="id", repeats=repeats, **settings, **HIRED)
    assert counts(result) == expected


def test_a_group_comes_from_all_of_a_persons_rows(write):
    path = write(
        "id,sex,hired",
        *("1,Female,no", "1,,no", "1,F,no", "1,Declined,no"),
        *("2,Male,yes", "2,Female,yes", "3,Male,yes"),
    )
    result = evenhand.audit(path, one_per="id", **HIRED)
    assert counts(result) == {"Female": (0, 1), "Male": (1, 1)}
    assert result.tables[0].unknown == 1
    assert any("conflict on sex" in note and note.endswith(": 1.") for note in result.notes)


def test_ids_match_as_they_are_retyped_and_blank_ones_never_do(write):
    same = ["007", " 7", "Ana@Example.com", "ana@example.com"]
    apart = ["", "", "N/A", "N/A", "0035e00000AbCdE", "0035e00000abcde"]
    path = write("id,sex,hired", *(f"{id},F,no" for id in same + apart), "m,M,yes")
    assert evenhand.audit(path, one_per="id", **HIRED).people == 2 + 6 + 1


def test_several_columns_can_make_the_id(write):
    path = write("id,job,sex,hired", "1,a,F,no", "1,a,F,no", "1,b,F,yes", "2,a,M,yes", "Total,,,")
    result = evenhand.audit(path, one_per=["id", "job"], **HIRED)
    assert counts(result) == {"F": (1, 2), "M": (1, 1)}
    assert result.rows.left_out == {"total row": 1, "repeat of the same person": 1}


@pytest.mark.parametrize(("lower", "passed"), [(False, 1), (True, 2)])
def test_the_best_score_depends_on_which_end_is_good(write, lower, passed):
    path = write("id,sex,s", "1,F,-3.5", "1,F,70.01", "1,F,", "2,F,69.99", "3,M,70", "4,M,x")
    result = evenhand.audit(
        path, group="sex", score="s", cutoff=70, lower_is_better=lower, one_per="id", repeats="best"
    )
    assert counts(result) == {"F": (passed, 2), "M": (1, 1)}
    assert [(bad.value, bad.row) for bad in result.bad_scores] == [("x", 7)]


def withdrawing():
    """Of 200 of each sex at interview, 100 women withdraw; half of the rest get an offer."""
    rows = [("Male", "Offer", "Hired")] * 100 + [("Male", "Interview", "Rejected")] * 100
    rows += [("Female", "Offer", "Hired")] * 50 + [("Female", "Interview", "Rejected")] * 50
    rows += [("Female", "Interview", "Withdrew")] * 100
    return pd.DataFrame(rows, columns=["sex", "stage", "status"])


def test_those_who_withdrew_count_in_the_steps_that_they_passed():
    result = evenhand.audit(withdrawing(), undecided="status=withdrew", **STAGES)
    assert counts(result.stages[1]) == {"Female": (200, 200), "Male": (200, 200)}
    assert counts(result.stages[2]) == counts(result) == {"Female": (50, 100), "Male": (100, 200)}
    assert result.rows.left_out == {"withdrew or still in process": 100}


def test_a_withdrawal_is_not_a_third_decision():
    result = evenhand.audit(
        withdrawing(),
        group="sex",
        decision="status",
        favorable="Hired",
        undecided="status=Withdrew",
    )
    assert counts(result) == {"Female": (50, 100), "Male": (100, 200)}


def test_a_history_can_end_on_rows_that_are_no_stage(history):
    frame = history({"Male": [200, 200, 200, 100], "Female": [200, 200, 200, 50]})
    ends = [(f"M{i}", "Male", "Rejected") for i in range(100, 200)]
    ends += [(f"F{i}", "Female", "Rejected" if i < 100 else "Withdrew") for i in range(50, 200)]
    frame = pd.concat([frame, pd.DataFrame(ends, columns=frame.columns)])
    with pytest.raises(EvenhandError, match="undecided="):
        evenhand.audit(frame, one_per="id", **STAGES)
    result = evenhand.audit(
        frame, one_per="id", unfavorable="Rejected", undecided="stage=Withdrew", **STAGES
    )
    assert counts(result.stages[2]) == {"Female": (50, 100), "Male": (100, 200)}


def test_a_history_belongs_to_the_dates_in_which_it_began(write):
    path = write(
        "id,sex,stage,day",
        *("1,F,Applied,2026-01-30", "1,F,Offer,2026-02-09", "2,M,Applied,2026-01-02"),
        *("3,M,Applied,2025-12-30", "3,M,Offer,2026-01-05"),
    )
    result = evenhand.audit(
        path, one_per="id", date="day", since="2026-01-01", until="2026-01-31", **STAGES
    )
    assert counts(result) == {"F": (1, 1), "M": (0, 1)}


def test_a_misspelled_undecided_value_is_refused():
    with pytest.raises(EvenhandError, match="Did you mean 'Withdrew'"):
        evenhand.audit(withdrawing(), undecided="status=Withdraw", **STAGES)


def test_withdrawing_late_is_no_gap_over_the_whole_process():
    """Half of each sex pass each step, so the true rate from end to end is a quarter."""
    early = pd.DataFrame({"sex": ["Male", "Female"] * 200, "stage": "Screen", "status": "Rejected"})
    frame = pd.concat([withdrawing(), early] * 5)
    result = evenhand.audit(frame, undecided="status=Withdrew", **STAGES)
    assert [g.rates["selection_rate"].value for g in result.tables[0].groups] == [0.25, 0.25]
    assert not result.fails("adverse")
    assert counts(result.stages[1]) == {"Female": (1000, 2000), "Male": (1000, 2000)}
    assert result.people == 3500
