"""Moved to featurealg.search.queries."""

from featurealg.search.queries import read_candidates

__all__ = ["read_candidates"]
