"""Make featurealg/data/lemmas-en.txt, which corrects simplemma's English lemmas by WordNet and the corpus.

simplemma's dictionary has archaic and invented lemmas, such as "playe" for "playing" and "gree" for "greed".
"""

import re
from collections import Counter
from collections.abc import Mapping

from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from bench.common import corpus_files, parser
from featurealg.corpus.lemmas import CORRECTIONS, Spelling
from featurealg.corpus.windows import Windows
from featurealg.english.roles import CLOSED_ROLES
from featurealg.english.wordnet import WordNet, open_wordnet

#: A base form gives way to one that is this many times as frequent.
RARER = 10


def corrected(form: str, lemma: str, wordnet: WordNet, frequency: Mapping[str, int]) -> str:
    """Return the lemma that a form should have."""
    bases = list(dict.fromkeys(base for pos in "nvar" for base in wordnet.morphy(form, pos)))
    if not bases:
        return lemma
    others = sorted(set(bases) - {form}, key=lambda base: (-frequency[base], base))
    seldom = RARER * frequency[lemma] < 2 * frequency[form]
    if seldom and others and frequency[others[0]] > RARER * max(frequency[lemma], 1) and _takes(others[0], form):
        return others[0]  # "singing" is seldom of "singe".
    if lemma not in bases:
        senses = {sense for pos in "nvar" for base in bases for sense in wordnet.synsets(base, pos)}
        if frequency[lemma] >= frequency[form] / RARER and any(lemma in sense.lemmas for sense in senses):
            return lemma  # Another spelling, as "defense" is of "defence".
        return next((base for base in others if _takes(base, form)), form)
    nouns = {name for sense in wordnet.synsets(form, "n") for name in sense.lemmas}
    uninflected = form in nouns and (form.endswith("eed") or not form.endswith(("s", "ing", "ed")))
    if (uninflected or form.capitalize() in nouns) and frequency[form] > RARER * max(frequency[lemma], 1):
        return form  # "Wales" is seldom several wales.
    return lemma


def _takes(base: str, form: str) -> bool:
    """WordNet strips any ending, but "bees" is no form of "be", nor "staring" of "star"."""
    if form == base + "es":
        return base.endswith(("s", "x", "z", "ch", "sh", "o"))
    return form not in (base + "ing", base + "ed") or not re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", base)


def corrections(frequency: Counter[str]) -> dict[str, str]:
    wordnet, lemma_of = open_wordnet(), Spelling("en", 1).label
    forms = {*DEFAULT_DICTIONARY_FACTORY.get_dictionary("en"), *frequency} - CLOSED_ROLES.keys()
    given = {form: lemma_of(form) for form in forms if form.isalpha() and form.islower()}
    # The shortest forms are abbreviations and the ends of contractions, which WordNet takes for other words.
    given = {f: lemma for f, lemma in sorted(given.items()) if lemma != f and (len(f) > 2 or not frequency[lemma])}
    table = {form: corrected(form, lemma, wordnet, frequency) for form, lemma in given.items()}
    for form, lemma in given.items():
        is_word = frequency[lemma] * RARER > frequency[form] or any(wordnet.synsets(lemma, pos) for pos in "nvar")
        if table[form] == lemma and not is_word and frequency[form] >= 2 * RARER and frequency[lemma] == 0:
            table[form] = form
    return {form: lemma for form, lemma in table.items() if lemma != given[form]}


if __name__ == "__main__":
    source = Windows(Spelling(None), 1)
    transcript = source.transcript(corpus_files(parser(__doc__).parse_args().data))
    found = corrections(source.survey(transcript, 1, None).frequency)
    CORRECTIONS["en"].write_text("".join(f"{form} {lemma}\n" for form, lemma in found.items()), "utf-8")
    print(f"{len(found):,} forms")
