"""A proof, and its steps in plain English and in the user's own words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from featurealg.english import words
from featurealg.english.tokens import text_of
from featurealg.logic.edits import Link
from featurealg.logic.formulas import DOWN, OPAQUE, UP, WORDS, Amount, Atom, Symbol, atoms
from featurealg.sentences.background import inclusion_text
from featurealg.sentences.drafts import Settled
from featurealg.sentences.judgment import ENTAILMENT
from featurealg.sentences.lexicon import Lexicon
from featurealg.sentences.reading import Sentence

PREMISE, HYPOTHESIS = 0, 1
_LONGEST_QUOTE = 100


class Grounds(NamedTuple):
    used: Sequence[Sentence]
    steps: Sequence[str]
    assumptions: Sequence[str] = ()


class Proof(NamedTuple):
    """That a label holds. Its grounds are worked out only if they are asked for."""

    label: str
    is_strict: bool
    grounds: Callable[[], Grounds]


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 1]}…"'


def edit_steps(
    label: str, pair: Sequence[Sentence], settled: Sequence[Settled], links: list[Link], lexicon: Lexicon
) -> list[str]:
    """Return the steps of a proof by edits."""

    def said(atom: Atom, source: int) -> str:
        tokens = pair[source].tree.tokens if source <= HYPOTHESIS else ()
        return text_of(tokens[at] for at in sorted(atom.places) if tokens) or atom.symbol.word

    steps, matched = [], (set[int](), set[int]())
    for fact, fact_source, goal, goal_source, is_opposed in links:
        for atom, source in ((fact, fact_source), (goal, goal_source)):
            if source <= HYPOTHESIS:
                matched[source].update(atom.places)
        narrow, broad = said(fact, fact_source), said(goal, goal_source)
        if isinstance(fact, Amount):
            first, second = (broad, narrow) if fact_source > goal_source else (narrow, broad)
            verb = "satisfies" if label == ENTAILMENT else "rules out"
            steps += [f'"{first}" {verb} "{second}"'] * (first.lower() != second.lower())
        elif is_opposed:
            steps.append(f'"{narrow}" rules out "{broad}"')
        elif fact.symbol.word != goal.symbol.word and (inclusion := lexicon.link(fact.symbol, goal.symbol)):
            why = inclusion_text(fact.symbol.word, goal.symbol.word, inclusion)
            if label != ENTAILMENT or fact_source == goal_source:
                steps.append(f'"{narrow}" lies within "{broad}": {why}')
            elif fact_source == HYPOTHESIS:
                steps.append(f'"{broad}" narrows to "{narrow}" at a downward position: {why}')
            else:
                steps.append(f'"{narrow}" broadens to "{broad}" at an upward position: {why}')
    if label != ENTAILMENT:
        return [*dict.fromkeys(steps), "the premise rules out what the hypothesis says"]
    for source, verb in ((PREMISE, "drop"), (HYPOTHESIS, "add")):
        for text, polarity in _unmatched(pair[source], settled[source], matched[source]):
            place = {UP: " at an upward position", DOWN: " at a downward position"}.get(polarity, "")
            steps.append(f"{verb} {quoted(text)}{place}")
    return list(dict.fromkeys(steps)) or ["the hypothesis says no more than the premise does"]


def _unmatched(sentence: Sentence, settled: Settled, matched: set[int]) -> Iterator[tuple[str, int]]:
    """Yield each largest phrase of which a proof used no word, with its polarity."""
    tree, covered = sentence.tree, set[int]()
    for at in sorted(settled.polarities.keys() - matched):
        if at in covered:
            continue
        top, span = at, [at]
        while top >= 0 and matched.isdisjoint(larger := tree.span(top)) and tree.tokens[top].head >= 0:
            top, span = tree.tokens[top].head, larger
        covered.update(span)
        if any(tree.tokens[place].word not in words.FUNCTION_WORDS for place in span):
            yield text_of(tree.tokens[place] for place in span).strip(" ,."), settled.polarities[at]


def kept_word_for_word(settled: Settled) -> list[str]:
    found = atoms([settled.formula])
    texts = (text for atom in found for text in (*atom.symbol.tags, atom.symbol.word * (atom.symbol.kind == OPAQUE)))
    return list(dict.fromkeys(text for text in texts if text and not text.startswith("as ")))


def unsupported(premises: Sequence[Sentence], hypothesis: Sentence, lexicon: Lexicon) -> tuple[list[str], int]:
    """Return the words of a hypothesis that nothing in the premises is tied to, and how many it has in all."""
    given: set[Symbol] = set().union(*(premise.symbols for premise in premises))
    spelled = {
        word.lower() for each in premises for token in each.tree.tokens for word in (*token.word.split(), token.lemma)
    } | {symbol.word for symbol in given}
    wanted = [symbol for symbol in hypothesis.symbols if symbol.kind in WORDS and symbol.word != "thing"]
    said = {symbol.word for symbol in wanted}
    lacking = {
        symbol.word
        for symbol in wanted
        if symbol.word not in spelled and not any(lexicon.are_tied(symbol, other) for other in given)
    }
    for symbol in hypothesis.symbols:
        if symbol.kind == OPAQUE:
            own = {word.lower() for word in symbol.word.split() if word[0].isalnum()}
            said, lacking = said | own, lacking | (own - spelled)
    return sorted(lacking), len(said)
