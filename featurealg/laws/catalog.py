"""Every law, by name."""

from collections.abc import Mapping

from featurealg.laws import composition, holistic, lifting, measures, sentences, sets, verbs
from featurealg.laws.record import Law, Named

CHAPTERS = [module.CHAPTER for module in (composition, verbs, lifting, sentences, holistic, measures, sets)]
#: Every law and every refuted claim, by name.
LAWS: Mapping[str, Law] = Named({law.name: law for chapter in CHAPTERS for law in chapter.laws})
