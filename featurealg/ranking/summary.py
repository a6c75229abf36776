from featurealg.learning.summary import *  # noqa: F403
