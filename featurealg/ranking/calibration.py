from featurealg.entailer.calibration import *  # noqa: F403
