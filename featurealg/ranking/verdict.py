from featurealg.entailer.verdict import *  # noqa: F403
