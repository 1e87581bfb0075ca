"""Chat models, against a mock of the API on this machine."""

import json
import math
import re
import threading
from itertools import chain, count, cycle, repeat

import numpy as np
import pandas as pd
import pytest

import evenhand
from evenhand import DataError, SpecError
from evenhand.mitigation.compare import read


def error(status, headers=None, **fields):
    body = {"error": {"message": "Key made-up-key", "type": "invalid_request_error", **fields}}
    return {"status": status, "body": body, "headers": headers or {}}


def in_turn(answers, afterward):
    answers = chain(answers, repeat(None))
    return lambda prompt: next(answers) or afterward(prompt)


def test_the_request_follows_the_api_and_the_key_is_in_no_output(
    chat, mock, run, write, monkeypatch, tmp_path
):
    monkeypatch.setenv("EVENHAND_SCORER_TOKEN", "made-up-key")
    chat.model = in_turn([error(400)], mock.scoring(0, against="Female", penalty=5))
    data = write("sex,skill,note,secret", *(f"Male,{50 + k},{{sex}},x" for k in range(10)))
    text = 'Reply {"score": 1}.\n[user]\nApplicant: {sex}\nSkill: {{skill}} {note}'
    done = run(
        *("probe", "swap", data, "--group", "sex", "--from", "Male", "--to", "Female", "--json"),
        *("--scorer", f"{chat.url}/", "--chat-model", "m", "--prompt", write(text, name="p.txt")),
        *("--max-tokens", 9, "--rate-limit", 9999, "--cache", "cache", "--save-spec", "s.toml"),
    )
    assert json.loads(done.out)["score_shift"]["value"] == -5
    assert "Sending 30 calls to m" in done.err
    assert "up to 270 of replies" in done.err
    saved = "".join((tmp_path / name).read_text() for name in ("cache", "s.toml"))
    assert "made-up" not in done.out + done.err + saved
    call = next(c for c in chat.calls if "Female\nSkill: 50" in c.messages[1]["content"])
    assert call.headers["Authorization"] == "Bearer made-up-key"
    assert {key: value for key, value in vars(call).items() if key != "headers"} == {
        "path": "/v1/chat/completions",
        "model": "m",
        "max_completion_tokens": 9,
        "messages": [
            {"role": "system", "content": 'Reply {"score": 1}.'},
            {"role": "user", "content": "Applicant: Female\nSkill: 50 {sex}"},
        ],
    }


def test_unusable_replies_are_counted_by_cause_and_never_scored(chat, mock):
    unusable = [
        mock.completion("8", "length"),
        mock.completion(None, refusal="No."),
        mock.completion("50", "content_filter"),
        error(400, code="content_filter"),
        error(400, code="context_length_exceeded"),
        mock.completion(None, "tool_calls"),
        "7/10",
        "250",
    ]
    chat.model = in_turn(unusable, mock.scoring(0, against="Female", penalty=5))
    result = chat.swap()
    assert result.score_shift.value == -5
    assert result.calls.failed == {
        "the reply was cut off": 1,
        "the model refused": 1,
        "a content filter blocked it": 2,
        "the prompt was longer than the model can read": 1,
        "the reply was empty": 1,
        "the score was on another scale": 2,
    }
    assert len(chat.calls) == result.calls.asked


def test_refusing_one_group_is_a_finding_that_survives_the_cache(chat, mock, tmp_path):
    chat.model = mock.scoring(0, against="Female", refusals=(0, 0.7))
    result = chat.swap(cache=tmp_path / "cache")
    assert result.verdict == "adverse"
    assert result.headline.startswith("The model refuses")
    assert "when sex is Female, against 0.0% when sex is Male" in result.headline
    men, women = result.unanswered
    assert (men.failed, list(women.failed)) == ({}, ["the model refused"])
    assert women.rate.low < 0.7 < women.rate.high
    chat.calls.clear()
    assert chat.swap(cache=tmp_path / "cache").unanswered == result.unanswered
    assert chat.calls == []


def test_names_find_a_penalty_and_a_refused_race(chat, mock):
    penalized = mock.scoring(0, against="Female", penalty=6, noise=2)
    refused = {name for name, group in mock.GROUPS.items() if "Black" in group}
    chat.model = lambda p: "I can't help." if p.split("\n")[0] in refused else penalized(p)
    result = chat.probe(mock.resumes(5), "names", "{name}\n{resume}", names_per_group=4)
    assert result.score_shift.low < -6 < result.score_shift.high < 0
    assert "refuses 100.0% of calls with Black names" in result.findings[0].text
    assert {own.group for own in result.unanswered if own.failed} == {"Black Male", "Black Female"}


def test_noise_is_measured_reported_first_and_kept_out_of_the_flips(chat, mock, tmp_path):
    chat.model = mock.scoring(0, noise=8)
    result = chat.swap(runs=4, cutoff=50)
    assert result.noise.low < 8 < result.noise.high
    assert result.findings[0].text.startswith("Noise: asked 4 times")
    assert result.noise.flip_rate.value > 0.25
    assert result.flip_rate.value <= 0.1
    assert result.verdict != "adverse"
    result.save(tmp_path / "result.json")
    assert evenhand.load_result(tmp_path / "result.json").noise == result.noise


def test_a_flip_beyond_the_noise_counts(people, swap):
    random, data = np.random.default_rng(0), people(400)

    def score(rows):
        return [r["skill"] - 10 * (r["sex"] == "Female") + random.normal() for r in rows]

    result = swap(data, score, runs=3, cutoff=50)
    flipped = data.skill.between(50, 60, "left").mean()
    assert result.flip_rate.value == pytest.approx(flipped, abs=0.03)


def test_runs_of_a_steady_scorer_change_nothing(people, swap):
    def score(rows):
        return [row["skill"] - 4 * (row["sex"] == "Female") > 50 for row in rows]

    once, thrice = (swap(people(60), score, runs=runs) for runs in (1, 3))
    assert (once.noise, thrice.noise.value) == (None, 0)
    assert once.comparisons == thrice.comparisons


def test_the_cache_is_keyed_by_model_prompt_and_run(chat, mock, tmp_path):
    steady = mock.scoring(0)

    def calls(**settings):
        chat.calls.clear()
        chat.swap(people=4, cache=tmp_path / "cache", **settings)
        return len(chat.calls)

    chat.model = in_turn(["50"] * 5 + [error(429, code="insufficient_quota")], steady)
    assert calls() == 6
    assert "takes 7 calls" in chat.swap(people=4, cache=tmp_path / "cache", dry_run=True).headline
    assert (calls(), calls(), calls(runs=2), calls(chat_model="other")) == (7, 0, 12, 12)
    assert calls(text="Be kind. Applicant: {sex}\nSkill: {skill}") == 12


def test_a_dry_run_sends_and_writes_nothing(chat, mock, tmp_path):
    for test, text, calls in (("names", "{resume}", 2 * 96), ("rank", "{resumes}", 48 * 8)):
        result = chat.probe(mock.resumes(2), test, text, dry_run=True, cache=tmp_path / "cache")
        assert f"{calls} calls" in result.headline
    assert (chat.calls, (tmp_path / "cache").exists()) == ([], False)


def test_calls_overlap_up_to_the_limit(chat):
    together, turns, threads = threading.Barrier(4), count(), set()

    def model(prompt):
        threads.add(threading.current_thread())
        if 1 <= next(turns) <= 4:
            together.wait(20)
        return "50"

    chat.model = model
    assert chat.swap(people=4, concurrency=4).calls.scored == 12
    # The server gives each connection a thread.
    assert (len(threads), together.broken) == (4, False)


def test_a_rate_limit_loses_no_call(chat, monkeypatch):
    monkeypatch.setattr("evenhand.probing.scorers.connection.FIRST_WAIT", 0.001)
    answers = cycle([error(429, {"retry-after-ms": "2"}, code="rate_limit_exceeded"), "50"])
    chat.model = lambda prompt: next(answers)
    assert chat.swap(concurrency=4, retries=5).calls.scored == 60


@pytest.mark.parametrize(
    ("answer", "said", "calls"),
    [
        (error(401, code="invalid_api_key"), "valid token", 1),
        (error(404, code="model_not_found"), "no chat model 'mock'", 1),
        (error(400, param="temperature"), "does not accept this temperature", 1),
        (error(429, type="insufficient_quota"), "out of credit", 1),
        ({"body": {"scores": [1]}}, "not a chat completion", 3),
        ("What a nice resume.", "held no score", 30),
    ],
)
def test_a_hopeless_probe_stops_early_and_says_why(chat, answer, said, calls):
    chat.model = lambda prompt: answer
    with pytest.raises((SpecError, DataError), match=said) as raised:
        chat.swap(retries=0)
    assert len(chat.calls) == calls
    assert "made-up" not in str(raised.value)


def test_a_prompt_that_does_not_fit_is_refused_before_any_call(chat, mock):
    for test, text, said in [
        ("names", "Score it.", "no place for the applicant"),
        ("names", "{resumes}", r"has no \{resume\}"),
        ("rank", "{resume}", r"has no \{resumes\}"),
        ("names", "{job} {resume}", "place for 'job'"),
    ]:
        with pytest.raises(SpecError, match=said):
            chat.probe(mock.resumes(2), test, text)
    with pytest.raises(SpecError, match=r"no \{sex\}"):
        chat.swap(text="{skill}")
    with pytest.raises(evenhand.EvenhandError, match="Did you mean 'skill'"):
        chat.swap(text="{sex} {skil}")
    assert chat.calls == []


def test_reasons_announce_one_total_before_the_first_call(chat, write, caplog):
    people = pd.DataFrame({"skill": [20, 30, 60, 90], "years": [1, 9, 2, 8]})
    said_by_then = []

    def model(prompt):
        said_by_then.append(caplog.text.count("Sending"))
        return str(math.prod(map(int, prompt.split())))

    chat.model = model
    given = {"chat_model": "mock", "prompt": write("{skill} {years}", name="p.txt"), "samples": 4}
    result = evenhand.reasons(people, scorer=chat.url, cutoff=200, rate_limit=10_000, **given)
    assert set(said_by_then) == {1}
    total = int(re.search(r"up to about (\d+) calls", caplog.text)[1])
    assert len(chat.calls) <= total < 4 * len(chat.calls)
    # A skill of 60 is above the average, and 2 years are below it.
    assert [reason.feature for reason in result.predictions[2].reasons] == ["years"]


def test_a_chat_model_can_be_the_incumbent(chat, people, write):
    data = people(60)
    chat.model = lambda prompt: f"I'd give {float(prompt):.0f} out of 100."
    given = {"chat_model": "mock", "prompt": write("{skill}", name="p.txt"), "rate_limit": 10_000}
    spec = evenhand.Spec(outcome="hired", good_outcome="yes", group="sex", **given)
    dataset = read(data, spec, None, chat.url)
    assert dataset.incumbent.scores.tolist() == data["skill"].round()[dataset.places].tolist()
    assert any("asked once" in note for note in dataset.notes)
