"""Entailment as feature inclusion, on sparse non-negative vectors.

>>> import featurealg as fa
>>> space = fa.starter()
>>> fa.score(space["dog"], space["animal"]) > fa.score(space["animal"], space["dog"])
True
"""

import lazy_loader

from featurealg.runtime.forking import importer as _importer

__version__ = "1.0.0"

# The public names are listed in __init__.pyi, and each is imported on first use.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__getattr__ = _importer(_load, globals())
