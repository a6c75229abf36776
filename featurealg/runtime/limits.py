"""The limits on size. Each is checked before the memory is asked for."""

from featurealg.runtime.errors import LimitError

MAX_WIDTH = 2**63 - 1
MAX_ROWS = 100_000_000
MAX_NONZEROS = 2**31 - 1
#: Non-zeros of one tensor product, at 16 bytes each.
MAX_PRODUCT_NONZEROS = 100_000_000
#: Non-zeros of phrases that are composed one by one and then joined, which holds each twice.
MAX_COMPOSED_NONZEROS = 80_000_000
#: Cells of one dense result, at 8 bytes each.
MAX_DENSE_CELLS = 250_000_000
#: Holistic phrases that one verb is fitted on by least squares, which keeps a square matrix of that side.
MAX_PHRASES_PER_VERB = 8_000
#: Labels of an unnamed or product axis that are spelled out, to match it with another.
MAX_MATCHED_LABELS = 10_000_000
#: Pairs that a join or a graph holds in memory, at 24 bytes each.
MAX_LINKS = 30_000_000
MAX_RESAMPLES = 100_000
MAX_LINE_BYTES = 2**30
MAX_ARCHIVE_BYTES = 2**36
#: Characters of one question or candidate, and of a text whose sentences are ranked.
MAX_SENTENCE_CHARACTERS = 10_000
MAX_DOCUMENT_CHARACTERS = 5_000_000


def check_limit(what: str, size: int, limit: int, remedy: str) -> None:
    """Raise if `size` is past `limit`."""
    if size > limit:
        raise LimitError(f"{what}: {size:,} is past the limit of {limit:,}. {remedy}")
