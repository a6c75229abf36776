from featurealg.entailer.network import *  # noqa: F403
