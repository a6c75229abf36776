"""Every law, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from featurealg.laws import composition, holistic, lifting, measures, verbs
from featurealg.laws.law import Law

CHAPTERS = [module.CHAPTER for module in (composition, verbs, lifting, holistic, measures)]
#: Every law and every refuted claim, by name.
LAWS: Mapping[str, Law] = MappingProxyType({law.name: law for chapter in CHAPTERS for law in chapter.laws})
