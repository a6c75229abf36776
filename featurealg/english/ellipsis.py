"""Clauses that leave out what the one before them says: "so did Bo", "and Bo by train", "Bo has a red one"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from featurealg.english import constructions, words
from featurealg.english.chart import extended
from featurealg.english.grammar import SentenceGrammar, parse_plain
from featurealg.english.tokens import Token, Tree

_MOST_TOKENS = 24
_JOINTS = constructions.phrase_set("and but then before after ,")
_ALSO = constructions.phrase_set("too as_well either also")
_AUXILIARIES = words.DO | words.MODALS


class _Remnant(NamedTuple):
    """What is left of a clause. Any part may be empty."""

    subject: Sequence[Token]
    auxiliaries: Sequence[Token]
    phrases: Sequence[Token]


def completed(tokens: Sequence[Token], earlier: Sequence[Token]) -> tuple[Tree, bool] | None:
    """Return the tree of a sentence with what it leaves out, and whether that is from the earlier one."""
    tokens = [token for token in tokens if token.word not in (".", "!")]
    if len(tokens) > _MOST_TOKENS or not _may_be_short(tokens, bool(earlier)):
        return None
    joints = [at for at, token in enumerate(tokens) if at and token.word in _JOINTS]
    for start, model in [(0, earlier), *((at + 1, tokens[:at]) for at in reversed(joints))]:
        tail = tokens[start + (start < len(tokens) and tokens[start].word in ("and", "but")) :]
        # With no comma, "met Ann and Bo in Paris" is a list of two.
        may_gap = not start or (start > 1 and tokens[start - 2].word == "," and sum(t.word == "," for t in tokens) == 1)
        for whole in _completions(tail, model, not start, may_gap) if tail and model else ():
            if parse := parse_plain([*tokens[:start], *whole]):
                return Tree(parse), not start
    return None


def _may_be_short(tokens: Sequence[Token], has_earlier: bool) -> bool:
    spelled = [token.word for token in tokens]
    is_marked = not (_AUXILIARIES | _ALSO | {"one"}).isdisjoint(spelled[-3:]) or "so" in spelled or "did" in spelled
    return (
        is_marked
        or spelled[-2:] == ["going", "to"]
        or ((has_earlier and len(spelled) < 8) or ", and" in " ".join(spelled))
    )


def _completions(tail: Sequence[Token], model: Sequence[Token], is_alone: bool, may_gap: bool) -> Iterator[list[Token]]:
    remnants = [remnant for remnant in _remnants(tail, is_alone) if remnant.auxiliaries or may_gap]
    has_one = any(token.word == "one" for token in tail[-3:])
    tree = _plain_clause(model) if remnants or has_one else None
    if tree is None:
        return
    verb = tree.roots[0]
    for subject, auxiliaries, phrases in remnants:
        # In "Ann met Bo, and Cy in Rome", Cy may be met or may meet.
        if subject and not auxiliaries and tree.below(verb, "dobj"):
            continue
        replaced = {token.word for token in phrases} & constructions.PREPOSITIONS
        kept = [child for child in tree.children[verb] if child > verb and tree.tokens[child].word not in replaced]
        rest = [tree.tokens[at] for child in kept for at in tree.span(child)]
        own = [tree.tokens[at] for at in tree.span(tree.below(verb, "nsubj")[0])]
        group = [*auxiliaries, _token(tree.tokens[verb].lemma)] if auxiliaries else tree.tokens[len(own) : verb + 1]
        for first in (group[0], _token({"is": "are", "was": "were"}.get(group[0].word, group[0].word))):
            yield [*(subject or own), first, *group[1:], *rest, *phrases]
    objects = [tree.tokens[at] for at in tree.below(verb, "dobj") if tree.tokens[at].tag == "NN"]
    short = [token for token in tail if token.word not in _ALSO]
    if objects and short and short[-1].word == "one" and tree.tokens[verb].word in {token.word for token in short}:
        yield [*short[:-1], *([] if "a" in {token.word for token in short} else [_token("a")]), objects[0]]


def _token(word: str) -> Token:
    return Token(word, word)


def _plain_clause(tokens: Sequence[Token]) -> Tree | None:
    """Return the tree of a clause, if there is only one thing that leaving its verb out could mean."""
    tokens = [token for token in tokens[tokens[0].word == "if" :] if token.word not in (".", ",")]
    parse = parse_plain(tokens) if tokens else None
    if parse is None:
        return None
    tree = Tree(parse)
    verb = tree.roots[0]
    relations = {parse[child].relation for child in tree.children[verb]}
    is_simple = "nsubj" in relations and relations <= {"nsubj", "aux", "dobj", "dative", "prep", "prt"}
    is_clear = not any(
        token.word in constructions.POINTING | words.NEGATIONS | words.REFLEXIVES for token in parse[verb:]
    )
    starts_with_subject = parse[0].relation != "prep" and parse[verb].lemma != "be"
    return tree if is_simple and is_clear and starts_with_subject else None


def _remnants(tail: Sequence[Token], is_alone: bool) -> Iterator[_Remnant]:
    tail = [token for token in tail if token.word not in _ALSO]
    if not tail:
        return
    grammar, spelled = SentenceGrammar(tail), [*(token.word for token in tail), "", "", ""]

    def are_phrases(start: int) -> bool:
        found = extended(grammar.prepositional(start, True), lambda piece: grammar.prepositional(piece.end, True))
        return any(piece.end == len(tail) for piece in found)

    if spelled[0] == "so" and spelled[1] in _AUXILIARIES:
        yield _Remnant(tail[2:], tail[1:2], ())
    if is_alone and are_phrases(0):
        yield _Remnant((), (), tail)
    if spelled[0] in constructions.RESERVED - {"the"} or (
        _AUXILIARIES.isdisjoint(spelled) and "going" not in spelled and parse_plain(tail)
    ):
        return
    for end in sorted({piece.end for piece in grammar.determined(0) if piece.tag == "NNP" or piece.has("det")}):
        after = end + 3 if spelled[end + 1 : end + 3] == ["going", "to"] else end + (spelled[end] in _AUXILIARIES)
        after += after > end and spelled[after] == "not"
        if are_phrases(after) or end < after == len(tail):
            yield _Remnant(tail[:end], tail[end:after], tail[after:])
