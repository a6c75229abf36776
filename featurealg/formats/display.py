"""The old home of `runtime.display`."""

from featurealg.runtime.display import *  # noqa: F403
