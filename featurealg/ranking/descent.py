from featurealg.entailer.descent import *  # noqa: F403
