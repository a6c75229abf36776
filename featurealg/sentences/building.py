"""A parse to a tree, in which the many ways to say one thing have one form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from featurealg.sentences import english
from featurealg.sentences.normalizing import existence, flattened, in_scope_order, unwrapped, with_denials
from featurealg.sentences.phrasing import Word, phrased
from featurealg.sentences.tree import (
    ADJECTIVE,
    ADVERB,
    CLAUSE,
    COMPLEMENT,
    GAP,
    JOIN,
    MODIFIER,
    NEGATION,
    NOUN,
    OBJECT,
    OBLIQUE,
    OPERATOR,
    PARTICLE,
    RELATIVE,
    ROOT,
    SUBJECT,
    VERB,
    Kind,
    Role,
    Token,
    Tree,
)

_KINDS: dict[str, Kind] = defaultdict(
    lambda: NOUN,
    {
        **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"), VERB),
        **dict.fromkeys(("JJ", "JJR", "JJS", "AFX"), ADJECTIVE),
        **dict.fromkeys(("RB", "RBR", "RBS", "RP", "IN", "TO", "UH", "WRB"), ADVERB),
    },
)
_ROLES = {
    **dict.fromkeys(("nsubj", "csubj"), SUBJECT),
    **dict.fromkeys(("dobj", "attr", "nsubjpass", "csubjpass", "pobj"), OBJECT),
    **dict.fromkeys(("ccomp", "xcomp", "pcomp"), COMPLEMENT),
    **dict.fromkeys(("relcl", "acl"), RELATIVE),
    **dict.fromkeys(("advcl", "parataxis"), CLAUSE),
    "prt": PARTICLE,
}
_SUBJECTS = frozenset(("nsubj", "csubj", "nsubjpass", "csubjpass", "expl"))
_SILENT = frozenset(("punct", "cc", "preconj", "expl", "case", "auxpass", "mark", "aux"))
_PREPOSITIONAL = frozenset(("prep", "agent", "dative"))
_ARGUMENTS = (SUBJECT, OBJECT, OBLIQUE)
_AUXILIARIES = ("be", "do", "have", "get", "to")


def build(tokens: Sequence[Token]) -> Tree | None:
    """Return the tree of a parse, or None if it has no words. Several sentences are joined by "and"."""
    roots = [tree for root in phrased(tokens) for tree in _statements(root)]
    if roots and tokens[-1].text == "?":  # A question asserts nothing.
        roots[-1] = _unasserted(roots[-1])
    return Tree("and", JOIN, parts=tuple(roots)) if len(roots) > 1 else next(iter(roots), None)


def _unasserted(tree: Tree) -> Tree:
    return tree._replace(children=(Tree("whether", ADVERB, OPERATOR), *tree.children))


def _statements(root: Word) -> list[Tree]:
    if not (any(map(str.isalnum, root.text)) or root.is_spoken):
        return [tree for below in root.below for tree in _statements(below)]
    tree = _phrase(root, ROOT)
    if tree.marker in english.CONDITIONS:  # A condition that was taken for the main clause.
        return [_unasserted(tree)]
    quantifier = english.QUANTIFIERS.get(tree.quantifier)
    if quantifier and quantifier.noun != quantifier.clause and any(child.kind is NOUN for child in tree.children):
        return [tree._replace(quantifier="that")]  # Its last noun may be a verb, whose polarity would be another.
    # A caption, such as "a man riding a horse", says that there is one.
    is_caption = tree.kind is NOUN and any(child.role is RELATIVE for child in tree.children)
    return [existence(tree, (), ROOT, "", -1) if is_caption else tree]


def _phrase(word: Word, role: Role, marker: str = "", passive: bool = False) -> Tree:
    """Return the tree of a word with all that hangs on it, conjuncts included."""
    conjuncts = [below for below in word.below if below.relation == "conj"] if word.below else ()
    tree = _single(word, role, marker, passive)
    if not conjuncts:
        return tree
    if tree.kind is VERB:
        return _joined_clauses(word, tree, conjuncts)
    connective = _connective(word)
    others = [_phrase(conjunct, role, marker) for conjunct in conjuncts]
    bare = not any(conjunct.quantifier for conjunct in conjuncts) and all(o.quantifier == "some" for o in others)
    if any(below.text == "neither" for below in word.below) and tree.kind is NOUN:
        parts = tuple(part._replace(quantifier="", number=0) for part in (tree, *others))
        return Tree("or", JOIN, role, (), "no", 0, marker, parts)
    if word.quantifier and bare and connective == "or":  # "No dog or cat" has one determiner, over a union.
        parts = tuple(part._replace(quantifier="", number=0) for part in (tree, *others))
        return Tree("or", JOIN, role, (), tree.quantifier, tree.number, marker, parts)
    if word.quantifier and bare and not tree.number:
        others = [other._replace(quantifier=tree.quantifier) for other in others]
    return Tree(connective, JOIN, role, marker=marker, parts=(tree, *others))


def _connective(word: Word) -> str:
    for below in word.below:
        if below.relation == "cc":
            return "or" if below.text in ("or", "nor") else "and"
    return next((_connective(below) for below in word.below if below.relation == "conj"), "and")


def _joined_clauses(word: Word, first: Tree, conjuncts: Iterable[Word]) -> Tree:
    """A conjunct shares the subject if it has none, and the auxiliaries and "not" too if it has none of those."""
    role, marker, connective = first.role, first.marker, _connective(word)
    for conjunct in conjuncts:
        relations = {below.relation for below in conjunct.below}
        bare = not relations & {"aux", "auxpass", "neg"} and conjunct.tag[:2] == "VB"
        passive = "auxpass" in relations or (bare and conjunct.tag == "VBN" and _is_passive(word))
        shared: list[Tree] = []
        if relations & _SUBJECTS:
            second = _phrase(conjunct, RELATIVE if role is RELATIVE else ROOT)
        else:
            second = _phrase(conjunct, ROOT, passive=passive)
            for child in first.children:
                is_argument = child.kind is GAP or child.role in (SUBJECT, OBJECT) or child.marker == "to"
                leads = child.position < word.position and is_argument
                if leads or (child.role is OPERATOR and bare and child.position < word.position):
                    shared.append(child)
            if passive != _is_passive(word) and second.kind is VERB:
                own = [c._replace(role=OBJECT if passive else SUBJECT) for c in shared if c.role is not OPERATOR]
                second, shared = second._replace(children=(*own, *second.children)), []
        rest = tuple(child for child in first.children if not any(child is other for other in shared))
        parts = (first._replace(children=rest, role=ROOT, marker=""), second._replace(role=ROOT))
        first = Tree(connective, JOIN, role, tuple(shared), marker=marker, parts=parts)
    return first


def _is_passive(word: Word) -> bool:
    relations = [below.relation for below in word.below]
    if "auxpass" in relations or "nsubjpass" in relations:
        return True
    return word.tag == "VBN" and word.relation == "acl" and "aux" not in relations


def _single(word: Word, role: Role, marker: str, passive: bool) -> Tree:
    """Return the tree of a word without its conjuncts."""
    kind, lemma = _KINDS[word.tag], word.lemma
    if word.is_gap:
        return Tree("", GAP, role, marker=marker, position=word.position)
    if word.quantifier or (role in _ARGUMENTS and (kind is not VERB or not word.below) and word.relation != "pcomp"):
        kind = NOUN
    quantifier = word.quantifier
    if kind is NOUN and not quantifier and (role is not MODIFIER or word.relation in ("npadvmod", "appos")):
        quantifier = "the" if word.tag in ("NNP", "PRP", "PRP$", "DT") else "some"
    if not word.below:
        gap = (_gap(word),) if role is RELATIVE and kind is VERB else ()
        return Tree(lemma, kind, role, gap, quantifier, word.number, marker, (), word.position)

    children: list[Tree] = []
    existential = False
    for below in word.below:
        relation = below.relation
        if relation == "conj":
            continue
        if relation == "expl":
            existential = True
        elif relation == "mark" or (below.text == "to" == below.tag.lower() and relation == "aux"):
            marker = below.lemma if marker in ("", "that", "as") else marker
        elif below.tag == "WRB" and role is CLAUSE and not marker:
            marker = below.lemma
            continue
        elif relation == "poss" and not word.quantifier:
            quantifier = "the"
        elif below.tag == "JJS" and relation == "amod" and quantifier == "the":
            quantifier = "that"  # The eldest son need not be the eldest child.
        children += _dependents(below, word, kind, passive)
    if kind is not VERB:
        return Tree(
            lemma,
            kind,
            role,
            flattened(with_denials(children, word.position)),
            quantifier,
            word.number,
            marker,
            (),
            word.position,
        )
    if word.relation == "relcl" and marker == "that" and not any(child.role is OBJECT for child in children):
        marker = ""
    if role is RELATIVE and not marker and not _has_gap(word):
        children.insert(0, _gap(word))
    children = in_scope_order(children, _start_of_clause(word))
    if existential and (thing := next((c for c in children if c.role in (OBJECT, SUBJECT)), None)):
        return existence(thing, [child for child in children if child is not thing], role, marker, word.position)
    tree = Tree(lemma, VERB, role, tuple(children), "", 0, marker, (), word.position)
    return unwrapped(tree) if children and children[-1].role is COMPLEMENT else tree


def _start_of_clause(verb: Word) -> int:
    """Return the place of a passive's subject, which may be a recipient, or else that of the verb."""
    return min([verb.position, *(below.position for below in verb.below if below.relation == "nsubjpass")])


def _has_gap(word: Word) -> bool:
    return any(below.is_gap or (below.relation != "relcl" and _has_gap(below)) for below in word.below)


def _gap(verb: Word) -> Tree:
    """Return the unspoken argument of a clause such as "running", "seen by all" or "the cat chased"."""
    relations = {below.relation for below in verb.below}
    if relations & _SUBJECTS:
        return Tree("", GAP, OBLIQUE if "dobj" in relations else OBJECT)
    return Tree("", GAP, OBJECT if _is_passive(verb) or "agent" in relations else SUBJECT)


def _dependents(word: Word, head: Word, head_kind: Kind, passive: bool) -> list[Tree]:
    """Return what a word adds to its head's children: usually one tree, and none for a function word."""
    relation, lemma = word.relation, word.lemma
    if word.text in english.NEGATIONS and relation != "intj":
        negation = Tree(english.NEGATIONS[word.text], NEGATION, OPERATOR, position=word.position)
        return [negation, *_passed_up(word, head, head_kind)]
    if relation == "aux" and lemma in english.MODALS:
        return [Tree(lemma, ADVERB, OPERATOR, position=word.position)]
    if lemma == "neither" and head_kind is not NOUN:
        return [Tree("not", NEGATION, OPERATOR, position=word.position)]
    if lemma in ("neither", "either"):
        return []
    is_silent = relation in _SILENT and (relation not in ("aux", "auxpass") or lemma in _AUXILIARIES or "'" in lemma)
    if is_silent or (lemma in english.EXPLETIVES and relation in ("advmod", "intj")) or not word.is_spoken:
        return _passed_up(word, head, head_kind) if word.below else []
    if relation in _PREPOSITIONAL or (
        word.tag in ("IN", "RP") and any(below.relation == "pobj" for below in word.below)
    ):
        return _prepositional(word, head, head_kind, passive)
    if relation == "poss":
        return [_phrase(word, OBLIQUE, "of")]
    if relation == "nsubjpass" and any(below.relation == "dobj" for below in head.below):
        return _with_negation_outside(_phrase(word, OBLIQUE, "to"))  # "Ann was given a book".
    if relation == "appos":
        return _with_negation_outside(_phrase(word, MODIFIER, english.NAMELY))
    if lemma in english.HEDGES and head_kind is VERB:
        return [_phrase(word, OPERATOR)]
    role = _ROLES.get(relation, MODIFIER)
    if relation == "attr" and head.relation == "relcl" and not (word.quantifier or word.below or word.tag[-1] == "S"):
        role = MODIFIER  # The "tan" of "a dog that is tan", which was taken for a noun.
    if relation.startswith("csubj") and any(below.relation == "mark" for below in word.below):
        role = COMPLEMENT  # "That he left is doubtful" is "it is doubtful that he left".
    if role is SUBJECT and head.tag == "VBN" and any(below.relation == "agent" for below in head.below):
        role = OBJECT
    return _with_negation_outside(_phrase(word, role))


def _with_negation_outside(tree: Tree) -> list[Tree]:
    """Return "not happy" and "not every dog" as "not" and a phrase, so that "not" bears on their head."""
    if tree.kind is VERB or tree.parts or not tree.children or tree.children[0].kind is not NEGATION:
        return [tree]
    return [tree.children[0], tree._replace(children=tree.children[1:])]


def _passed_up(word: Word, head: Word, head_kind: Kind) -> list[Tree]:
    return [tree for below in word.below for tree in _dependents(below, head, head_kind, False)]


def _prepositional(word: Word, head: Word, head_kind: Kind, passive: bool) -> list[Tree]:
    if word.tag not in ("IN", "TO", "RP", "RB", "VBG", "VBN", "JJ"):  # The "Mary" of "gave Mary a book".
        return [_phrase(word, OBLIQUE, "to")]
    marker = english.PREPOSITIONS.get(word.text, word.text)
    is_agent = word.text == "by" and (word.relation == "agent" or passive or _is_passive(head))
    trees: list[Tree] = []
    alternatives: list[Tree] = []
    governs = False
    # With no noun, an adjective is the object: "a girl in pink".
    objects = ("pobj", "pcomp") if any(below.relation == "pobj" for below in word.below) else ("amod", "pcomp")
    for below in word.below:
        if below.relation == "conj":
            alternatives += _prepositional(below, head, head_kind, passive)
        elif below.relation not in objects or below.tag == "IN":
            trees += _dependents(below, head, head_kind, passive)
        elif below.relation == "pcomp" and _KINDS[below.tag] is VERB:
            trees.append(_phrase(below, CLAUSE, marker))
            governs = True
        else:
            tree = _phrase(below, SUBJECT) if is_agent else _phrase(below, OBLIQUE, marker)
            if tree.quantifier == "no" and marker in ("with", "for"):  # "With no hat" leaves its verb asserted.
                tree = tree._replace(quantifier="some", marker="without")
            trees += _with_negation_outside(tree)
            governs = True
    if not governs:
        trees.append(Tree(word.text, ADVERB, PARTICLE, position=word.position))
    if alternatives and _connective(word) == "or":
        return [Tree("or", JOIN, OBLIQUE, parts=(*trees, *alternatives))]
    return trees + alternatives
