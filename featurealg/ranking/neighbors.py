from featurealg.learning.neighbors import *  # noqa: F403
