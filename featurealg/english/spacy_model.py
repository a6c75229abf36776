"""spaCy's English model, loaded once for everything that parses."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from featurealg.runtime.errors import MissingDependencyError

MODEL = "en_core_web_sm"
_BATCH = 64


@functools.cache
def pipeline() -> Any:
    """Return spaCy's English model, or say how to install it."""
    download = f"python -m spacy download {MODEL}"
    try:
        import spacy
    except ImportError as error:
        raise MissingDependencyError(
            "raw text is parsed by spaCy, which is not installed. "
            f'In the featurealg checkout, run: pip install ".[spacy]" && {download}'
        ) from error
    try:
        return spacy.load(MODEL)
    except OSError as error:
        raise MissingDependencyError(
            f"raw text is parsed by spaCy's English model, which is not installed. Run: {download}"
        ) from error


def documents(texts: Iterable[str], without: Iterable[str]) -> Iterator[Any]:
    """Yield spaCy's parse of each text, made in batches and without the named components."""
    # spaCy makes tokens of extra spaces, and cannot store a lone surrogate.
    tidied = (" ".join(text.encode(errors="replace").decode().split()) for text in texts)
    yield from pipeline().pipe(tidied, batch_size=_BATCH, disable=list(without))
