from featurealg.learning.classifiers import *  # noqa: F403
from featurealg.learning.learners import *  # noqa: F403
