from featurealg.learning.estimators import *  # noqa: F403
