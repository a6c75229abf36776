"""Text to tokens by spaCy, with a second try where the parser misses a short sentence's verb."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from featurealg.sentences.spacy_model import documents, pipeline
from featurealg.sentences.tree import Token

# Lemmas are looked up once for each word, which is several times as fast as the components that do it for each token.
_UNUSED = ("ner", "attribute_ruler", "lemmatizer")
_INFLECTED = {
    **dict.fromkeys(("NNS", "NNPS"), "noun"),
    **dict.fromkeys(("VBZ", "VBD", "VBG", "VBN", "VBP"), "verb"),
}
# A verb that no parser mistakes, in each form.
_STAND_INS = {"VBZ": "eats", "VBP": "eat", "VBD": "ate", "VBG": "enjoying"}
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_BEFORE_NOUNS = ("DT", "IN", "TO", "PRP$", "POS", "CD", "CC", "WDT", "WP", "HYPH", "MD")
_TRIES = 3


def parse_texts(texts: Sequence[str]) -> list[list[Token]]:
    """Return the tokens of each text."""
    parses = [tokens_of(doc) for doc in documents(map(_as_sentence, texts), _UNUSED)]
    tries = [(at, guess) for at, tokens in enumerate(parses) for guess in _guesses(tokens)]
    repaired: dict[int, list[Token]] = {}
    docs = pipeline().pipe((_with_stand_ins(parses[at], guess) for at, guess in tries), disable=_UNUSED)
    for (at, guess), doc in zip(tries, docs, strict=True):
        tokens = tokens_of(doc)
        if at not in repaired and all(_fits(tokens, place, tag) for place, tag in guess.items()):
            for place, tag in guess.items():
                text = parses[at][place].text
                tokens[place] = tokens[place]._replace(text=text, lemma=_base(text.lower(), "verb"), tag=tag)
            repaired[at] = tokens
    return [repaired.get(at, tokens) for at, tokens in enumerate(parses)]


def _guesses(tokens: list[Token]) -> list[dict[int, str]]:
    """Return other ways to read a sentence, the likeliest first: each has the tags of words that may be verbs."""
    if participles := [at for at, token in enumerate(tokens) if token.text[-3:] == "ing" and _is_missed(tokens, at)]:
        return [dict.fromkeys(participles, "VBG")]
    if not _doubtful(tokens):
        return []
    forms = sorted(_finite_forms(tokens), key=lambda form: not tokens[form[0] - 1].tag.startswith(("N", "PRP")))
    return [{place: tag} for place, tag in forms[:_TRIES]]


def _is_missed(tokens: list[Token], at: int) -> bool:
    """Return whether a word in "-ing" stands where a verb would, and was not taken for one."""
    token, before = tokens[at], tokens[at - 1]
    if not at or (token.tag == "VBG" and token.relation not in ("amod", "compound", "attr", "acomp")):
        return False
    if _base(token.text, "verb") == token.text or token.tag == "JJ" and token.relation == "acomp":
        return False
    if before.text in ("not", "n't") or (before.tag == "RB" and at > 1):
        before = tokens[at - 2]
    if before.lemma == "be":
        return tokens[0].lemma != "there"
    if before.tag == "CC":
        return token.relation == "conj" and any(other.tag == "VBG" for other in tokens[:at])
    is_first = tokens[0].lemma == "there" and not any(other.tag == "VBG" for other in tokens[:at])
    return is_first and before.tag[:2] in ("NN", "JJ") and (token.relation not in ("amod", "compound") or before.tag[0] == "N")


def _with_stand_ins(tokens: list[Token], guess: dict[int, str]) -> Any:
    from spacy.tokens import Doc

    return Doc(pipeline().vocab, [_STAND_INS[guess[at]] if at in guess else t.text for at, t in enumerate(tokens)])


def _fits(tokens: list[Token], place: int, tag: str) -> bool:
    return tokens[place].tag == tag if tag == "VBG" else tokens[place].head < 0 and _agrees(tokens, place, tag)


def tokens_of(doc: Any) -> list[Token]:
    """Return the tokens of a spaCy Doc."""
    rows = doc.to_array(["ORTH", "TAG", "DEP", "HEAD"])
    strings, tokens = doc.vocab.strings, []
    steps = rows[:, 3].astype("int64").tolist()
    for at, (text, tag, relation, _) in enumerate(rows.tolist()):
        text, tag = strings[text], strings[tag]
        tokens.append(Token(text, _lemma(text, tag), tag, strings[relation], at + steps[at] if steps[at] else -1))
    return tokens


def _as_sentence(text: str) -> str:
    """The model learned from sentences with capitals and full stops, and does worse without them."""
    text = text.strip().replace("’", "'")
    text = text.capitalize() if text.isupper() else text[:1].upper() + text[1:]
    return f"{text} ." if text[-1:].isalnum() else text


@functools.lru_cache(2**16)
def _lemma(text: str, tag: str) -> str:
    return _base(text.lower(), _INFLECTED[tag]) if tag in _INFLECTED else text.lower()


@functools.cache
def _morphology(pos: str) -> tuple[frozenset[str], dict[str, list[str]], list[list[str]]]:
    tables = pipeline().get_pipe("lemmatizer").lookups
    index, exceptions, rules = (tables.get_table(f"lemma_{name}")[pos] for name in ("index", "exc", "rules"))
    return frozenset(index), exceptions, rules


def _base(word: str, pos: str) -> str:
    known, exceptions, rules = _morphology(pos)
    if word in exceptions:
        return exceptions[word][0]
    bases = [word.removesuffix(suffix) + ending for suffix, ending in rules if word.endswith(suffix)]
    if pos == "verb" and word.endswith("ing") and word[:-3] in known and not _doubles(word[:-3]):
        return word[:-3]  # "singing" is not from "singe", though "hoping" is from "hope".
    unknown = word if word in known or not word.endswith("s") else word[:-1]
    return next((base for base in bases if base in known), unknown) or word


def _doubles(verb: str) -> bool:
    return len(verb) > 2 and verb[-1] not in "aeiouwxy" and verb[-2] in "aeiou" and verb[-3] not in "aeiou"


def _is_plural(token: Token) -> bool:
    word = token.text.lower()
    if token.tag == "PRP":
        return word not in ("he", "she", "it")
    base = _base(word, "noun")
    return token.tag in ("NNS", "NNPS") or (base != word and word[-2:] != "ss" and base in _morphology("noun")[0])


def _doubtful(tokens: list[Token]) -> bool:
    """Return whether the parse has no main clause, or one that is hardly English."""
    root = next((at for at, token in enumerate(tokens) if token.head < 0), None)
    if root is None:
        return False
    if not tokens[root].tag.startswith(("V", "MD")):
        return True
    subject = next((at for at, t in enumerate(tokens) if t.head == root and t.relation in _SUBJECTS), None)
    if subject is None:
        return tokens[root].tag != "VB"
    # As when "Dogs chase cats" is taken to say that a chase cats.
    before = tokens[subject - 1]
    return subject + 1 == root and before.head == subject and _is_plural(before) and root + 2 == len(tokens)


def _finite_forms(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    known = _morphology("verb")[0]
    for at in range(1, len(tokens)):
        word, before = tokens[at].text, tokens[at - 1]
        base = _base(word, "verb")
        if base not in known or word.endswith("ing") or tokens[at].tag in _BEFORE_NOUNS:
            continue
        if before.tag in _BEFORE_NOUNS and before.text.lower() != "one":
            continue
        if base == word:
            yield at, "VBP"
        elif word.endswith("s"):
            yield at, "VBZ"
        elif [token.text for token in tokens[at + 1 : at + 2]] != ["by"]:
            yield at, "VBD"


def _agrees(tokens: list[Token], verb: int, tag: str) -> bool:
    subject = next((at for at, t in enumerate(tokens) if t.head == verb and t.relation == "nsubj"), None)
    if subject is None or sum(token.head < 0 for token in tokens) > 1:
        return False
    joined = any(token.head == subject and token.relation == "conj" for token in tokens)
    return tag == "VBD" or joined or tokens[subject].tag[0] not in "NP" or _is_plural(tokens[subject]) == (tag == "VBP")
