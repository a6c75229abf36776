"""The table of match features, and those of them that need vectors or the other candidates."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from featurealg.qa.asking import Asked
from featurealg.qa.inclusion import PhraseTable, WordVectors
from featurealg.qa.matching import Match
from featurealg.runtime.blocks import Array, slices
from featurealg.runtime.functions import Table

_FAMILIES = {
    # The affirmed question's verb is a form of "be". It chooses the graph.
    "group": ["copula"],
    # 1, ½ or 0: the sentence has a phrase of the fine type, of the coarse type only, or neither, that the question
    # does not name.
    "qtcf": ["qtcf"],
    # The best match of a part of the question: 1 if exact, 0.9 if contained, 0.75 for the same head word, up to 0.5
    # for shared or related words. A match in another role counts 0.75 as much.
    "qcomp": [
        *("subject", "head", "object", "modifier_1", "modifier_2", "modifier_3"),
        "placeholder",  # A phrase of the answer's type, in its role.
    ],
    "lexsem": [
        *("unigrams", "bigrams", "nouns", "verbs"),  # The share of the question's that the sentence has.
        "synonyms",  # The weight of missing words with a synonym, a derived word or the same first five letters there.
        "verb_links",  # The share of the question's verbs that a verb of the sentence causes or entails in WordNet.
    ],
    "inclusion": [
        # The best weeds_prec of a phrase of the sentence in that part of the question.
        *("subject_inclusion", "head_inclusion", "object_inclusion", "modifier_inclusion"),
        *("question_in_sentence", "sentence_in_question"),  # weeds_prec between the two, each way.
        "words_in_sentence",  # weeds_prec of each question word in the sentence, weighted by rarity.
        "word_entailment",  # For the missing question words, the best bal_apinc of a word of the sentence in each.
        "focus_entailment",  # The same for the noun that is asked about, such as "sport".
    ],
    "overlap": [
        "rarity_overlap",  # The weight of the question's words that the sentence has.
        "distinctive_overlap",  # The same, less for words that many candidates have.
    ],
    "context": [
        "pronoun",  # The weight of the question's names, if the sentence has a pronoun in their place.
        "topic",  # The question's words come early.
        "compactness",  # They are close together.
        "definition",  # "is a" or the like follows them.
        "full_stop",  # The sentence ends as one should.
        "number",  # qtcf, if a number is asked for.
        "preposition",  # qtcf after a fitting preposition, as in "in 1874".
        "answer_count",  # The sum of the fits of phrases of the answer's type, as a share of three.
        *("answer_nearness", "answer_attachment"),  # The question's words are near one: in the text, in the tree.
        *("answer_agreement", "word_agreement"),  # Other relevant candidates have the same answer, or new words.
    ],
}
#: The name of each column of `AnswerRanker.features`, in order, with its family. Stored rankers rely on the order.
FEATURES: Mapping[str, str] = Table((name, family) for family, names in _FAMILIES.items() for name in names)
#: Candidates whose phrase vectors are held at once.
_BLOCK = 256


def match_features(asked: Asked, matches: Sequence[Match], vectors: WordVectors) -> Array:
    """Return a row of `FEATURES`, each from 0 to 1, for each of a question's candidates."""
    if not matches:
        return np.zeros((0, len(FEATURES)))
    rows = [match.scores() for match in matches]
    blocks = [_inclusion(asked, matches[block], vectors) for block in slices(len(matches), _BLOCK)]
    columns = {
        "copula": np.full(len(matches), float(asked.affirmed.copula)),
        **{name: np.array([row[name] for row in rows], np.float64) for name in rows[0]},
        **{name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]},
    }
    columns |= _among_candidates(asked, matches, columns["rarity_overlap"] + columns["synonyms"] / 2)
    return np.column_stack([np.clip(columns[name], 0, 1) for name in FEATURES])


def _inclusion(asked: Asked, matches: Sequence[Match], vectors: WordVectors) -> dict[str, Array]:
    roles = {"subject": asked.subject, "head": asked.head, "object": asked.object, "modifier": asked.modifiers[0]}
    sentences = [list(itertools.chain(*match.sentence.terms)) for match in matches]
    components = [[component.terms for component in match.sentence.components] for match in matches]
    new_words = [[(term,) for term in match.new_terms.values()] for match in matches]
    asked_words = [(term,) for term in asked.terms]
    phrases = itertools.chain(
        [asked.terms, asked.focus], roles.values(), asked_words, sentences, *components, *new_words
    )
    table = PhraseTable(vectors, phrases)
    question, whole, each_word = table.numbers([asked.terms]), table.numbers(sentences), table.numbers(asked_words)
    missing = ~np.array([match.found for match in matches], bool)

    by_role = table.best(components, table.numbers(roles.values()), "weeds_prec")
    by_word = table.best(new_words, np.append(each_word, table.numbers([asked.focus])), "bal_apinc")
    covered = np.where(missing, table.scores(each_word, whole[:, None], "weeds_prec"), 1)
    return {
        **{f"{role}_inclusion": column for role, column in zip(roles, by_role.T, strict=True)},
        "question_in_sentence": table.scores(question, whole, "weeds_prec"),
        "sentence_in_question": table.scores(whole, question, "weeds_prec"),
        "words_in_sentence": (covered * asked.weights).sum(axis=1),
        "word_entailment": (by_word[:, :-1] * missing * asked.weights).sum(axis=1),
        "focus_entailment": by_word[:, -1],
    }


def _among_candidates(asked: Asked, matches: Sequence[Match], relevance: Array) -> dict[str, Array]:
    """A word that every candidate has tells none apart, and right answers tend to say the same thing."""
    found, n = np.array([match.found for match in matches], np.float64), len(matches)
    distinctive = asked.weights * np.log((n + 1) / (found.sum(axis=0) + 0.5)) / math.log(2 * n + 2)
    votes = (relevance**2).tolist()
    for_answer = _tally(({lemma for a in match.answers for lemma in a.lemmas} for match in matches), votes)
    for_word, total = _tally((match.new_terms for match in matches), votes), math.fsum(votes)
    answers, words = np.zeros(n), np.zeros(n)
    for at, (match, own) in enumerate(zip(matches, votes, strict=True)):
        backed = (a.fit * (1 - 1 / (1 + for_answer[lemma] - own)) for a in match.answers for lemma in a.lemmas)
        echoed = sorted(term.rarity * (for_word[lemma] - own) for lemma, term in match.new_terms.items())
        answers[at], words[at] = max(backed, default=0), sum(echoed[-3:]) / 3 / (total - own + 0.5)
    return {
        "distinctive_overlap": (found * distinctive).sum(axis=1),
        "answer_agreement": answers,
        "word_agreement": words,
    }


def _tally(ballots: Iterable[Iterable[str]], votes: list[float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for lemmas, vote in zip(ballots, votes, strict=True):
        for lemma in lemmas:
            totals[lemma] += vote
    return totals
