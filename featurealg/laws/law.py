"""Moved to `featurealg.laws.record`."""

from featurealg.laws.record import Chapter

__all__ = ["Chapter"]
