from featurealg.learning.learners import *  # noqa: F403
