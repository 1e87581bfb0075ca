import json
from types import SimpleNamespace

import pytest

from evenhand.screening.store.importing import import_resumes
from evenhand.screening.training.train import train_screener
from evenhand.simulation.resumes import write_resumes


@pytest.fixture(scope="session")
def simulated(tmp_path_factory):
    """Generated resumes, imported, with a screener from which sex is erased."""
    folder = tmp_path_factory.mktemp("simulated")
    resumes = write_resumes(folder, count=300, seed=1)
    database, saved = folder / "resumes.db", folder / "screener.json"
    import_resumes(folder / "past", database)
    result = train_screener(database, join=folder / "demographics.csv", erase="sex", folds=3)
    result.screener.save(saved)
    return SimpleNamespace(
        folder=folder, resumes=resumes, database=database, result=result, saved=saved
    )


@pytest.fixture
def put(tmp_path):
    """Write a short resume, whose work is described by `work`."""

    def put(path, work, name="Ana Roy"):
        file = tmp_path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        text = f"{name}\n\nExperience\nI worked with the team in the office.\n{work}\n"
        file.write_text(text, encoding="utf-8")
        return file

    return put


@pytest.fixture(scope="session")
def sample(public_data):
    def sample(name):
        lines = (public_data / "resumes" / name).read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines]

    return sample
