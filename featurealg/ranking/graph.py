from featurealg.learning.graph import *  # noqa: F403
