"""Moved to featurealg.index."""

from featurealg.index import Index
from featurealg.search.hits import Hits

__all__ = ["Hits", "Index"]
