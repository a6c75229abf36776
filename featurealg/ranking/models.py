from featurealg.learning.models import *  # noqa: F403
