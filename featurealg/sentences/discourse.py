"""Pronouns across sentences: which are the same one, and which stand for a name."""

from collections.abc import Sequence

from featurealg.english import constructions, words
from featurealg.english.tagging import category
from featurealg.english.tokens import Tree
from featurealg.logic.formulas import NOUN, SAME, Atom, Formula, Term, atoms, is_name, name, substituted
from featurealg.sentences.background import Fact
from featurealg.sentences.readers.reader import NotUnderstoodError
from featurealg.sentences.readers.sentences import without_binder
from featurealg.sentences.reading import Sentence

_POINTING_BACK = constructions.phrase_set("that this or so just only at allegedly supposedly")
_CORRECTING = constructions.phrase_set("sorry no correction oops wait rather actually")
_DOUBTS = (
    words.HEDGES
    | words.NON_FACTIVE_VERBS
    | constructions.phrase_set("not false untrue wrong lie myth rumor rumour hoax joke kidding nonsense theory story")
)


def without_retracted(text: Sequence[Sentence]) -> list[Sentence]:
    """Return a text without what it takes back, as "Or so they say" does, or brings in by "Imagine this"."""
    supposed = next((at for at, sentence in enumerate(text) if _supposes(sentence)), len(text))
    return [
        sentence
        for sentence, following in zip(text[: supposed + 1], [*text[1:], None], strict=False)
        if not _retracts(following, sentence)
    ]


def _supposes(sentence: Sentence) -> bool:
    """ "Suppose" and "assume" are left out, since they give the premises of a problem."""
    return sentence.wording[0] in ("imagine", "pretend") and sentence.wording[-1] in (
        "following",
        "this",
        "scenario",
        ":",
    )


def _retracts(sentence: Sentence | None, earlier: Sentence) -> bool:
    if sentence is None or len(sentence.wording) > 10:
        return False
    if sentence.wording[0] in _CORRECTING and sentence.wording[1:2] in ((",",), (":",)):
        return True
    if sentence.wording[0] not in _POINTING_BACK:
        return False
    tokens = sentence.tree.tokens
    noun = tokens[tokens[0].head].lemma if tokens[0].relation == "det" else ""
    is_about_a_noun = bool(noun) and (noun not in _DOUBTS or noun in {token.lemma for token in earlier.tree.tokens})
    return not is_about_a_noun and any(token.word in _DOUBTS or token.lemma in _DOUBTS for token in tokens)


class Discourse:
    """A pronoun keeps its referent until another subject comes up, and never from one text to the next."""

    def __init__(self, texts: Sequence[Sequence[Sentence]]) -> None:
        self._stretches: list[int] = []
        self._openers: list[Sentence] = []
        for text in texts:
            for at, sentence in enumerate(text):
                if at == 0 or constructions.POINTING.isdisjoint(sentence.wording) or _has_own_antecedent(sentence):
                    self._openers.append(sentence)
                self._stretches.append(len(self._openers) - 1)
        self._sentences = [sentence for text in texts for sentence in text]

    def apart(self, formulas: Sequence[Formula]) -> tuple[list[Formula], list[Fact]]:
        """Return the sentences' formulas with a name for each pronoun of each stretch, and what those may stand for."""
        first: dict[Term, int] = {}
        renamed, facts, openings = list[Formula](), list[Fact](), dict[int, int]()
        for sentence, stretch, formula in zip(self._sentences, self._stretches, formulas, strict=True):
            terms = {term for atom in atoms([formula]) for term in atom.args if _points(term)}
            names = {
                t: t if first.setdefault(t, stretch) == stretch else name(f"{t[1:-1]} ({stretch + 1})") for t in terms
            }
            opening = openings.setdefault(stretch, len(renamed))
            renamed.append(substituted(formula, names) if names else formula)
            for person in sorted(constructions.THIRD_PERSON) if sentence is not self._openers[stretch] else ():
                if name(person) in names and (place := _antecedent(self._openers[stretch].tree, person)) is not None:
                    renamed[opening], term = _with_name(self._openers[stretch].tree, renamed[opening], place, stretch)
                    same = Atom(SAME, (names[name(person)], term))
                    facts += [Fact(same, assumption=f'"{person}" is {term}')] * bool(term)
        return renamed, list(dict.fromkeys(facts))


def _has_own_antecedent(sentence: Sentence) -> bool:
    """Return whether a sentence's first pronoun may stand for a noun that comes before it there."""
    tokens = sentence.tree.tokens
    first = next((at for at, token in enumerate(tokens) if token.word in constructions.POINTING), 0)
    is_object = tokens[first].word in ("it", "him", "them") and tokens[first].relation == "dobj"
    nouns = [token for token in tokens[:first] if token.tag[0] == "N"]
    return len(nouns) > is_object or any(token.word in constructions.SUBORDINATORS for token in tokens[:first])


def _points(term: Term) -> bool:
    return is_name(term) and not constructions.POINTING.isdisjoint(term[1:-1].split())


def _antecedent(tree: Tree, person: str) -> int | None:
    """Return the place of the only noun of a sentence that a pronoun could stand for."""
    nouns = [
        at for at, t in enumerate(tree.tokens) if t.tag[:2] in ("NN", "PR") and t.relation not in ("compound", "attr")
    ]

    def fits(at: int) -> bool:
        token = tree.tokens[at]
        if token.tag[:2] == "PR" or tree.below(at, "conj") or token.relation == "conj":
            return True
        if (token.tag in ("NNS", "NNPS")) != (person == "they"):
            return False
        if token.tag == "NNP":  # A name is taken for a person's, unless there is nothing else that "it" could be.
            return person != "it" or len(nouns) == 1
        return person == "they" or (category(token.lemma) == "noun.person") == (person != "it")

    fitting = list(filter(fits, nouns))
    is_sure = len(fitting) == 1 and tree.tokens[fitting[0]].tag[:2] == "NN" and not tree.below(fitting[0], "conj")
    return fitting[0] if is_sure else None


def _with_name(tree: Tree, formula: Formula, place: int, stretch: int) -> tuple[Formula, Term]:
    """Return a formula in which a noun's thing has a name, and that name; which is "" if there is no one such thing."""
    called = tree.words(tree.span(place)).casefold()
    for atom in atoms([formula]):
        for term in atom.args:
            if is_name(term) and (
                term[1:-1].casefold() == called or (place in atom.places and atom.symbol.kind == NOUN)
            ):
                return formula, term
    variables = [atom.args[0] for atom in atoms([formula]) if place in atom.places and atom.symbol.kind == NOUN]
    term = name(f"{called} ({stretch + 1})")
    try:
        freed = without_binder(formula, variables[0]) if variables and tree.tokens[place].tag == "NN" else None
    except NotUnderstoodError:
        freed = None
    return (formula, "") if freed is None else (substituted(freed, {variables[0]: term}), term)
