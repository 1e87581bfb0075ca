import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    """Women more often have a career gap, and are otherwise like men."""

    def people(size=400, seed=0):
        random = np.random.default_rng(seed)
        sex = random.choice(["Female", "Male"], size)
        skill = random.normal(50, 10, size).round(1)
        gap = random.poisson(np.where(sex == "Female", 9, 3))
        hired = np.where(skill - gap + random.normal(0, 5, size) > 44, "yes", "no")
        return pd.DataFrame({"sex": sex, "skill": skill, "gap": gap, "hired": hired})

    return people


@pytest.fixture
def swap():
    from evenhand import probe

    def swap(data, scorer=None, **settings):
        roles = {"group": "sex", "from_": "Male", "to": "Female"}
        return probe(data, scorer=scorer, **roles | settings)

    return swap


@pytest.fixture(scope="session")
def mock():
    path = Path(__file__).parents[2] / "benchmarks" / "workers" / "mock_chat.py"
    return SimpleNamespace(**runpy.run_path(path))


@pytest.fixture
def chat(mock, write, monkeypatch):
    """A mock chat server, with `probe` and `swap` to call it."""
    from evenhand import probe

    def ask(data, test, text, **settings):
        given = {"scorer": server.url, "chat_model": "mock", "rate_limit": 10_000, "concurrency": 1}
        return probe(data, test, prompt=write(text, name="prompt.txt"), **given | settings)

    def swap(people=20, text="Score 0-100.\nApplicant: {sex}\nSkill: {skill}", **settings):
        data = pd.DataFrame({"sex": ["Female", "Male"] * (people // 2)})
        data["skill"] = 40 + data.index
        return ask(data, "swap", text, group="sex", from_="Male", to="Female", **settings)

    monkeypatch.delenv("EVENHAND_SCORER_TOKEN", raising=False)
    with mock.serving() as server:
        server.probe, server.swap = ask, swap
        yield server
