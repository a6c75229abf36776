from featurealg.entailer.entailer import *  # noqa: F403
from featurealg.entailer.entailer import Fitted, Learned

# Pickles of the first release name these.
_Fitted, _Learned = Fitted, Learned
