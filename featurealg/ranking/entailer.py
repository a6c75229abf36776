from featurealg.entailer.entailer import *  # noqa: F403
