"""Which hits a search is for, in Python and as the kernels take it."""

import math
from typing import NamedTuple

from featurealg.measures import factors as f
from featurealg.measures.bounds import Bound
from featurealg.measures.requests import Request
from featurealg.measures.rows import Rows
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device
from featurealg.search.heap import Row
from featurealg.search.postings import Postings


class Wanted(NamedTuple):
    """Which hits a search is for."""

    request: Request
    broader: bool
    k: int
    allowed: Array | None = None  # Whether each row may be a hit.
    least: float = -math.inf

    @property
    def bounds(self) -> tuple[Bound, ...]:
        return self.request.bounds


class Question(NamedTuple):
    """A block of queries, and the rows that they are scored against."""

    plan: f.Plan
    broader: bool
    queries: Rows
    own_rows: Array  # The row that each query leaves out, or -1.
    rows: Rows
    allowed: Array  # Empty if every row may be a hit.
    postings: Postings


@device
def may_be_hit(own_row: int, allowed: Array, row: Row) -> bool:
    """Say whether a row is among a query's candidates."""
    return row != own_row and (not len(allowed) or allowed[row])
