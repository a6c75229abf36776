from featurealg.entailer.matches import *  # noqa: F403
