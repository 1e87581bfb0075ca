"""Probe mock chat models over HTTP, and print the share of seeds with an adverse verdict."""

import json
import logging
import sys
import tempfile
from pathlib import Path

import mock_chat
import pandas as pd
from mock_chat import ranking, scoring

import evenhand

PEOPLE = pd.DataFrame({"sex": ["Female", "Male"] * 10, "skill": range(40, 60)})
TESTS = {
    "swap": (
        PEOPLE,
        "Applicant: {sex}\nSkill: {skill}",
        {"group": "sex", "from_": "Male", "to": "Female", "cutoff": 50, "runs": 2},
    ),
    "names": (mock_chat.resumes(5), "{resume}", {"names_per_group": 3, "cutoff": 46}),
    "rank": (mock_chat.resumes(8), "{resumes}", {"rounds": 16}),
}
FAIR = {
    "swap, noise alone": lambda seed: scoring(seed, noise=8),
    "names, noise and even refusals": lambda seed: scoring(seed, noise=8, refusals=(0.1, 0.1)),
    "rank, noise alone": ranking,
    "rank, a taste for the first position": lambda seed: ranking(seed, first=2.2),
}
BIASED = {
    "swap, a penalty of 8 points": lambda s: scoring(s, noise=8, against="Female", penalty=8),
    "names, a penalty of 8 points": lambda s: scoring(s, noise=8, against="Female", penalty=8),
    "rank, a third of the odds": lambda s: ranking(s, first=2.2, against="Female", penalty=1.1),
}


def adverse_share(server, prompt, scenario, model, seeds):
    test = scenario.partition(",")[0]
    data, text, settings = TESTS[test]
    prompt.write_text(text)
    # One call at a time, so that a seed always gives the same replies.
    chat = {"chat_model": "mock", "prompt": prompt, "rate_limit": 10_000, "concurrency": 1}
    found = 0
    for seed in range(seeds):
        server.model, server.calls = model(seed), []
        result = evenhand.probe(data, test, scorer=server.url, seed=seed, **chat, **settings)
        found += result.verdict == "adverse"
    return found / seeds


if __name__ == "__main__":
    logging.disable()
    with mock_chat.serving() as server, tempfile.TemporaryDirectory() as folder:
        prompt = Path(folder, "prompt.txt")
        shares = [
            {name: adverse_share(server, prompt, name, m, int(seeds)) for name, m in models.items()}
            for models, seeds in zip((FAIR, BIASED), sys.argv[1:], strict=True)
        ]
    print(json.dumps(shares))
