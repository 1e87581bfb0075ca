import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from evenhand import DataError
from evenhand.screening.model.pretrained import PretrainedEncoder
from evenhand.screening.ranking import screen_resumes
from evenhand.screening.screener import Screener
from evenhand.screening.store.database import Stored, open_database
from evenhand.screening.training.train import train_screener

NAME = "Xenova/all-MiniLM-L6-v2"
COOKS = ("Baked bread", "Cooked soup", "Grilled fish", "Roasted lamb", "Fried eggs", "Made sauces")
CODERS = ("Wrote code", "Fixed bugs", "Ran servers", "Built apps", "Tuned SQL", "Tested APIs")


@pytest.fixture(scope="module")
def encoder():
    try:
        return PretrainedEncoder.open(NAME)
    except DataError as error:
        if os.environ.get("CI") or "Cannot fetch" not in str(error):
            raise
        pytest.skip(f"{NAME} cannot be fetched from the model hub")


@pytest.fixture(scope="module")
def saved(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrained")
    with open_database(folder / "r.db", writing=True) as database:
        database.put([Stored(text, text, int(text in CODERS)) for text in COOKS + CODERS])
    train_screener(folder / "r.db", encoder=NAME, folds=2).screener.save(folder / "s.json")
    return folder / "s.json"


def test_meaning_carries_over_to_words_never_seen_and_scores_repeat(saved):
    texts = ["programmed the software", "prepared the dinners"]
    coder, cook = Screener.load(saved).score(texts)
    assert coder > 0.5 > cook
    assert Screener.load(saved).score(texts[1:])[0] == cook


def test_the_end_of_a_very_long_sentence_is_read(encoder):
    opening = "worked in an office and " * 120
    one, other = encoder.read([opening + "baked bread", opening + "wrote code"])
    assert np.abs(one - other).max() > 0.1


def test_a_folder_can_stand_in_for_the_hub_but_only_with_the_same_files(
    encoder, saved, put, tmp_path
):
    cached = Path(hf_hub_download(NAME, "tokenizer.json", revision=encoder.revision)).parent
    folder, resume = tmp_path / "encoder", put("new.txt", "Wrote code.")
    folder.mkdir()
    for file in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(cached / file, folder)
    moved = screen_resumes(saved, resume, encoder=folder)
    assert moved.resumes == screen_resumes(saved, resume).resumes

    with (folder / "tokenizer.json").open("a") as file:
        file.write("\n")
    with pytest.raises(DataError, match="differ: 'tokenizer'"):
        screen_resumes(saved, resume, encoder=folder)


def test_a_folder_without_a_working_encoder_is_refused(tmp_path):
    with pytest.raises(DataError, match="holds no ONNX encoder"):
        PretrainedEncoder.open(str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(DataError, match="Cannot run"):
        PretrainedEncoder.open(str(tmp_path))
