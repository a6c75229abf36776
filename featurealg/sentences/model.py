"""The model behind the rules: a neural classifier of sentence pairs, or the user's own function."""

import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.checks import import_extra
from featurealg.runtime.errors import InputError, MissingFileError

Pairs: TypeAlias = Sequence[tuple[str, str]]
#: A name on the Hugging Face hub, a folder, or a function from pairs to probabilities in the order of `LABELS`.
ModelLike: TypeAlias = str | os.PathLike[str] | Callable[[Pairs], Any]

LABELS = ("entailment", "contradiction", "neutral")
RECOMMENDED = "cross-encoder/nli-deberta-v3-xsmall"
_PAIRS_PER_CALL = 256
_PAIRS_PER_FORWARD_PASS = 16
#: Some tokenizers state no limit. Models of inference are trained on less than this.
_MAX_TOKENS = 512


@dataclass(frozen=True)
class Model:
    """A function from (premise, hypothesis) pairs to their probabilities, run in batches and checked."""

    name: str
    function: Callable[[Pairs], Any]

    def __call__(self, pairs: Pairs) -> Array:
        """Return a row for each pair, in the order of `LABELS`. A row of NaN means that the model gives no answer."""
        # Pairs of like length share a batch, so that little of it is padding.
        distinct = sorted(dict.fromkeys(pairs), key=lambda pair: len(pair[0]) + len(pair[1]))
        rows: dict[tuple[str, str], Array] = {}
        for batch in slices(len(distinct), _PAIRS_PER_CALL):
            rows.update(zip(distinct[batch], self._checked(distinct[batch]), strict=True))
        return np.array([rows[pair] for pair in pairs], float).reshape(-1, len(LABELS))

    def _checked(self, pairs: Pairs) -> Array:
        answer = self.function(pairs)
        wanted = f"the model {self.name} must return, for each pair, the probabilities of {', '.join(LABELS)}"
        try:
            rows = np.asarray(answer, float)
        except (TypeError, ValueError):
            raise InputError(f"{wanted}; got {reprlib.repr(answer)}.") from None
        if rows.shape != (len(pairs), len(LABELS)):
            raise InputError(f"{wanted}; got the shape {rows.shape} for {len(pairs)} pairs.")
        is_fine = ((rows >= 0).all(1) & (abs(rows.sum(1) - 1) <= 0.02)) | np.isnan(rows).all(1)
        if not is_fine.all():
            raise InputError(f"{wanted}, which sum to 1; got {rows[~is_fine][0].tolist()}. Apply a softmax to logits.")
        return rows


def load_model(model: ModelLike) -> Model:
    """Return the model of a hub name, a folder, a loaded `CrossEncoder`, or a function.

    The function takes a list of (premise, hypothesis) pairs. For each it returns three probabilities: of entailment,
    contradiction and neutral, in that order.

    >>> load_model(lambda pairs: [[0.1, 0.2, 0.7]] * len(pairs))([("It rains", "It is cold")])
    array([[0.1, 0.2, 0.7]])
    """
    if isinstance(model, Model):
        return model
    if isinstance(model, str | os.PathLike):
        return Model(os.fspath(model), _Classifier(_cross_encoder(model), os.fspath(model)))
    if hasattr(model, "predict") and hasattr(model, "tokenizer"):
        return Model(type(model).__name__, _Classifier(model, type(model).__name__))
    if callable(model):
        return Model(getattr(model, "__name__", type(model).__name__), model)
    raise InputError(f"model must be a name such as {RECOMMENDED!r}, a folder or a function; got {model!r}.")


def _cross_encoder(model: str | os.PathLike[str]) -> Any:
    name = os.path.expanduser(model)
    # A mistyped folder must not be asked for on the hub.
    is_path = not isinstance(model, str) or name.startswith((".", os.sep)) or name.count("/") != 1
    if not os.path.isdir(name) and (is_path or os.path.exists(name)):
        raise MissingFileError(
            f"{os.fspath(model)!r} is no folder. Give a model's folder, or its full name on the hub, as {RECOMMENDED}."
        )
    library = import_extra("sentence_transformers", "neural")
    try:
        return library.CrossEncoder(name, trust_remote_code=False)
    except Exception as error:  # The hub's client, transformers and safetensors each have their own.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot load the model {name}: {cause}") from error


class _Classifier:
    """A `CrossEncoder`, with its columns in our order."""

    def __init__(self, encoder: Any, name: str) -> None:
        self._encoder, self._columns = encoder, _columns(encoder.model.config.id2label, name)
        self._max_tokens = min(encoder.tokenizer.model_max_length, _MAX_TOKENS)

    def __call__(self, pairs: Pairs) -> Array:
        pairs = [(_storable(premise), _storable(hypothesis)) for premise, hypothesis in pairs]
        tokens = self._encoder.tokenizer(*map(list, zip(*pairs, strict=True)), truncation=False, verbose=False)
        # The encoder would cut a longer pair short, and its "not" may be in the part that is lost.
        fitting = [at for at, ids in enumerate(tokens["input_ids"]) if len(ids) <= self._max_tokens]
        rows = np.full((len(pairs), len(LABELS)), np.nan)
        if fitting:
            rows[fitting] = self._encoder.predict(
                [pairs[at] for at in fitting],
                batch_size=_PAIRS_PER_FORWARD_PASS,
                activation_fn=lambda logits: logits.float().softmax(-1),
                show_progress_bar=False,
            )[:, self._columns]
        return rows


def _storable(text: str) -> str:
    """Return text without lone surrogates, which a tokenizer refuses."""
    return text.encode(errors="replace").decode()


def _columns(labels: Mapping[int, str], name: str) -> list[int]:
    """Return where a model puts each of our labels. Models differ in their order."""
    column_of = {label.lower(): int(column) for column, label in labels.items()}
    if sorted(column_of) != sorted(LABELS):
        raise InputError(
            f"the labels of the model {name} are {', '.join(labels.values())}, and not {', '.join(LABELS)}. "
            f"Use a model of inference, such as {RECOMMENDED}, or name them under id2label in its config.json."
        )
    return [column_of[label] for label in LABELS]
