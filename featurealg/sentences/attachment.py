"""Where a phrase hangs when the parse leaves room for doubt."""

import difflib
from collections.abc import Sequence

from featurealg.english import constructions, valency
from featurealg.english.tagging import category, lemma_of, uses_of
from featurealg.english.tokens import Token, Tree

_OF_DIRECTION = constructions.phrase_set("to into onto toward towards out_of off")
_LOGICAL = constructions.RESERVED - constructions.phrase_set("a the some any")


def restricted(tree: Tree) -> Tree:
    """Hang a phrase on the noun before it, wherever that noun would say too much without it.

    Who read every book on the shelf did not read every book, wherever the parser hung "on the shelf".
    """
    changes: dict[int, tuple[int, str]] = {}
    for at, token in enumerate(tree.tokens):
        verb = token.head
        if token.relation != "prep" or not 0 <= verb < at - 1 or tree.tokens[verb].tag[0] not in "VJ":
            continue
        objects = [tree.tokens[child] for child in tree.below(at, "pobj")]
        is_time = any(each.quantity or category(each.lemma) == "noun.time" for each in objects)
        if (token.word in _OF_DIRECTION or is_time) and not _picks_by_its_phrase(tree, at - 1):
            continue
        noun = at - 1
        while noun > verb and not _needs_its_phrase(tree, noun):
            noun = changes[noun][0] if noun in changes else tree.tokens[noun].head
        if verb < noun < at:
            changes[at] = noun, "prep"
    return tree.moved(changes) if changes else tree


def _picks_by_its_phrase(tree: Tree, at: int) -> bool:
    """The last train to Leeds need not be the last train, and a ban on ivory is none on all goods."""
    before = [tree.tokens[child] for child in tree.children[at] if child < at]
    is_ranked = any(each.tag == "JJS" or each.word in valency.RANKING for each in before) or any(
        tree.tokens[place].word in ("most", "least") for place in tree.span(at) if place < at
    )
    return is_ranked or tree.tokens[at].lemma in valency.NEGATIVE_NOUNS


def _needs_its_phrase(tree: Tree, at: int) -> bool:
    token, before = tree.tokens[at], [tree.tokens[child] for child in tree.children[at] if child < at]
    if token.relation in ("pobj", "pcomp") and tree.tokens[token.head].word == "without":
        return True
    if token.tag[0] != "N" or token.relation not in ("dobj", "pobj", "dative", "attr", "conj"):
        return False
    kinds = {constructions.DETERMINERS.get(each.word) for each in before}
    kinds.add(constructions.INDEFINITES.get(token.word, ("",))[0])
    is_all_of_them = token.tag == "NNS" and ("the" in kinds or any(each.relation == "poss" for each in before))
    is_all_of_them &= category(token.lemma) != "noun.body"  # "Taps her fingers on the desk" picks none of them out.
    verb = tree.tokens[token.head].lemma
    is_kind = token.tag == "NNS" and token.relation == "dobj" and category(verb, "v") == "verb.emotion"
    return (
        _picks_by_its_phrase(tree, at)
        or is_all_of_them
        or is_kind
        or bool(kinds & {"every", "most", "both", "almost every"})
    )


def lowered(tree: Tree) -> Tree | None:
    """Return a passive in which the phrases after its agent go with the agent, as they do in its active."""
    changes: dict[int, tuple[int, str]] = {}
    for agent in (at for at, token in enumerate(tree.tokens) if token.relation == "agent"):
        nouns = [noun for noun in tree.below(agent, "pobj") if not tree.below(noun, "conj")]
        later = [at for at in tree.below(tree.tokens[agent].head, "prep") if at > agent]
        changes |= {at: (nouns[0], "prep") for at in later[:1] if nouns and tree.tokens[at].word not in _OF_DIRECTION}
    return tree.moved(changes) if changes else None


def differences(first: Sequence[Token], second: Sequence[Token]) -> Sequence[tuple[str, int, int, int, int]]:
    """Return the steps that turn some words into others, as `difflib` gives them."""
    before, after = ([token.word for token in tokens] for tokens in (first, second))
    return difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()


def built_like(model: Tree, other: Tree) -> Tree | None:
    """Return the tree that a sentence has if it is built as another is, less some phrases and with some other words."""
    places: dict[int, int] = {}
    for kind, start, end, new, new_end in differences(model.tokens, other.tokens):
        extra = (end - start) - (new_end - new)
        if extra < 0 or (kind == "replace" and new_end - new > 2):
            return None
        places |= dict(zip(range(start + extra, end), range(new, new_end), strict=True))
    tokens = []
    for old, new in places.items():
        token = _in_place_of(model.tokens[old], other.tokens[new])
        if token is None or (token.head >= 0 and token.head not in places):
            return None
        tokens.append(token._replace(head=places.get(token.head, -1)))
    return Tree(tokens) if tuple(tokens) != other.tokens else None


def with_words(model: Tree, tokens: Sequence[Token]) -> Tree | None:
    """Return a tree with other words in the same places, if they can stand there."""
    changed = list(map(_in_place_of, model.tokens, tokens))
    fitting = [token for token in changed if token is not None]
    return Tree([*fitting, *model.tokens[len(tokens) :]]) if len(fitting) == len(changed) else None


def _in_place_of(old: Token, new: Token) -> Token | None:
    if old.word == new.word or (old.quantity and new.quantity):
        costs = [use.cost for tag, use in uses_of(new.word, False).items() if tag[0] == old.tag[0]]
        if old.tag[0] != new.tag[0] and min(costs, default=0) > 2:
            return None
        return new._replace(
            lemma=old.lemma if old.word == new.word else new.word, tag=old.tag, relation=old.relation, head=old.head
        )
    if old.word in _LOGICAL or new.word in _LOGICAL:
        return None
    tags = [tag for tag in uses_of(new.word, False) if tag[:2] == old.tag[:2]] or [old.tag] * (
        old.tag == new.tag == "DT"
    )
    if not tags:
        return None
    tag = old.tag if old.tag in tags else tags[0]
    return new._replace(lemma=lemma_of(new.word, tag), tag=tag, relation=old.relation, head=old.head)
