"""The old home of `measures.explaining`. Imports and pickles that name it keep working."""

from featurealg.measures.explaining import *  # noqa: F403
