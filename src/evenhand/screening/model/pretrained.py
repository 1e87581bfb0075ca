"""A pretrained sentence encoder, run through ONNX over every sentence of a resume."""

import hashlib
import logging
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from evenhand._extras import require
from evenhand.errors import DataError, listing, quoted
from evenhand.resumes.paths import expanded
from evenhand.screening.model.network import Vector
from evenhand.screening.model.sequences import Parts
from evenhand.screening.model.words import without_placeholders

logger = logging.getLogger(__name__)

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MODELS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_CHUNK_TOKENS = 128
_CHOICES = (
    f"Give --encoder a hub name such as Xenova/all-MiniLM-L6-v2, or a folder with {_TOKENIZER} "
    f"and {' or '.join(_MODELS)}."
)


@dataclass(frozen=True, kw_only=True, repr=False)
class PretrainedEncoder:
    """Gives the network the mean of all the resume's token vectors."""

    kind: Literal["pretrained"] = "pretrained"
    name: str
    """A hub name, or a folder's absolute path."""
    revision: str | None = None
    files: Mapping[str, str]
    """The SHA-256 of the model and of the tokenizer."""
    size: int

    @classmethod
    def open(cls, name: str) -> Self:
        model = _Model(name, None)
        size = len(model.encode("size"))
        encoder = cls(name=model.name, revision=model.revision, files=model.files, size=size)
        vars(encoder)["_model"] = model
        return encoder

    def moved_to(self, name: str) -> Self:
        return replace(self, name=name, revision=self.revision if name == self.name else None)

    @property
    def is_sound(self) -> bool:
        return self.size > 0

    def read(self, sentences: Sequence[str]) -> Parts:
        return [self._model.encode(without_placeholders(sentence)) for sentence in sentences]

    def joined(self, parts: Parts) -> Parts:
        return [sum(parts, np.zeros(self.size))]

    def fitted(self, resumes: Sequence[Parts]) -> Self:
        return self

    def vector(self, parts: Parts) -> Vector:
        return Vector.of_unit_length(np.arange(self.size), self.joined(parts)[0])

    @cached_property
    def _model(self) -> "_Model":
        model = _Model(self.name, self.revision)
        if changed := [role for role in model.files if model.files[role] != self.files.get(role)]:
            raise DataError(
                f"The encoder {quoted(self.name, 200)} is not the one that this screener was "
                f"trained with: these files differ: {listing(changed)}. Point --encoder at the "
                "original files, or train again."
            )
        if len(model.encode("size")) != self.size:
            raise DataError("The screener is damaged: it does not fit its encoder. Train it again.")
        return model


class _Model:
    def __init__(self, name: str, revision: str | None) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        require("onnxruntime", "resumes")
        require("tokenizers", "resumes")
        import onnxruntime
        from tokenizers import Tokenizer

        folder = expanded(name)
        if os.path.isdir(folder):  # noqa: PTH112 (never raises)
            self.name, self.revision = str(folder.resolve()), None
        else:
            folder = _from_hub(name, revision)
            self.name, self.revision = name, folder.name
        if (model := _model_in(folder)) is None:
            raise DataError(f"{quoted(name, 200)} holds no ONNX encoder. {_CHOICES}")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # Idle threads would otherwise spin between sentences, and slow everything else down.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self.files = {"model": _sha256(model), "tokenizer": _sha256(folder / _TOKENIZER)}
            self._tokenizer = Tokenizer.from_file(folder / _TOKENIZER).compile()
            self._session = onnxruntime.InferenceSession(
                str(model), options, providers=["CPUExecutionProvider"]
            )
            self._encode("a trial")
        # Both libraries raise plain exceptions for a damaged file.
        except Exception as error:
            raise DataError(
                f"Cannot run {quoted(name, 200)} as a sentence encoder: {quoted(error, 200)}. "
                + _CHOICES
            ) from error
        self.encode = lru_cache(maxsize=20_000)(self._encode)

    def _encode(self, sentence: str) -> NDArray[np.float32]:
        """The sum of the tokens' vectors. Chunks run alone, so no neighbor can change a bit."""
        chunk = self._tokenizer.encode(sentence, padding=None, truncation=None)
        if len(chunk) > _CHUNK_TOKENS and len(sentence) > 1:
            middle = len(sentence) // 2
            cut = max(sentence.rfind(" ", middle // 2, middle), 0) or middle
            return self._encode(sentence[:cut]) + self._encode(sentence[cut:])
        offered = {
            "input_ids": chunk.ids,
            "attention_mask": chunk.attention_mask,
            "token_type_ids": chunk.type_ids,
        }
        fed = {i.name: np.array([offered[i.name]], np.int64) for i in self._session.get_inputs()}
        # A model gives either a vector for each token, or one that it has already pooled.
        vectors = np.atleast_2d(self._session.run(None, fed)[0][0])
        return np.asarray(vectors.mean(axis=0) * len(chunk), np.float32)


def _model_in(folder: Path) -> Path | None:
    found = [folder / name for name in _MODELS if (folder / name).is_file()]
    return found[0] if found and (folder / _TOKENIZER).is_file() else None


def _sha256(path: Path) -> str:
    """A large model keeps its weights beside it, as `model.onnx_data`, and they count too."""
    digest = hashlib.sha256()
    for part in sorted(path.parent.glob(f"{path.name}*")):
        with part.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def _from_hub(name: str, revision: str | None) -> Path:
    """The cached folder, which is named for its revision. A cached revision needs no network."""
    if not _HUB_NAME.fullmatch(name):
        raise DataError(f"There is no encoder folder {quoted(name, 200)}. {_CHOICES}")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    require("huggingface_hub", "resumes")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    logger.info("Fetching the encoder")
    try:
        folder = Path(hf_hub_download(name, _TOKENIZER, revision=revision)).parent
        for model in _MODELS:
            if _model_in(folder) is None:
                with suppress(EntryNotFoundError):
                    hf_hub_download(name, model, revision=folder.name)
    # The client's errors for a wrong name, a refusal and a lost connection share no base class.
    except Exception as error:
        raise DataError(
            f"Cannot fetch the encoder {quoted(name)} from the model hub, and there is no such "
            f"folder. Check the name and the connection. {_CHOICES}"
        ) from error
    return folder
