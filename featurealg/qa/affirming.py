"""A question as a statement, with a typed placeholder for its answer."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from featurealg.english.wordnet import WordNet
from featurealg.english.words import (
    AUXILIARIES,
    BE,
    COMMON_FUNCTION_WORDS,
    COMMON_PREPOSITIONS,
    DETERMINERS,
    DO,
    IMPERATIVES,
    QUESTION_ADVERBS,
    WH_WORDS,
)
from featurealg.qa.focus import Focus, is_past
from featurealg.qa.questions import Parse


class Affirmed(NamedTuple):
    """A statement and its components, each of which lists positions in the question.

    `gap` is the role that the answer plays: "subject", "object" or "modifier".
    """

    text: str
    copula: bool
    gap: str
    subject: list[int]
    head: list[int]
    object: list[int]
    modifiers: list[list[int]]


def affirm(parse: Parse, focus: Focus, answer_type: str, wordnet: WordNet | None) -> Affirmed:
    """Turn "When did Nixon die?" into "Nixon did die [NUM:date]".

    Parsers trained on news often get a question's tree wrong, so this goes by word order, which questions keep to.
    """
    lower = [word.lower() for word in parse.words]
    end = max((at + 1 for at, word in enumerate(lower) if word not in "?.!"), default=0)
    before, after = list(range(focus.start)), list(range(focus.stop, end))
    asked = [at for at in range(focus.start + 1, focus.stop) if at > focus.start + focus.wh.count(" ")]

    def say(*parts: Sequence[int] | None) -> str:
        spoken = [lower[0] if lower[0] in COMMON_PREPOSITIONS | AUXILIARIES else parse.words[0], *parse.words[1:]]
        blank = [f"[{answer_type}]", *(spoken[at] for at in asked)]
        return " ".join(word for part in parts for word in (blank if part is None else [spoken[at] for at in part]))

    if not focus.wh and not (lower and lower[0] in AUXILIARIES):  # Keywords, or a statement already.
        return _split(parse, say(after, None), "modifier", after, next(_verbs(parse, after), None), asked)
    if focus.wh in IMPERATIVES:
        subject, *modifiers = _phrases(after, lower)
        return Affirmed(f"{say(after)} is {say(None)}", True, "object", subject, [], [], modifiers)
    if any(lower[at] in AUXILIARIES or parse.tags[at] in ("VBD", "VBZ") for at in before):
        # The wh-phrase stands where its answer would, as in "Horus is the god of what?"
        clause, gap, text = before + after, "modifier", say(before, None, after)
    else:
        clause, gap, text = after, "subject", say(before, None, after)
        inverted = focus.stop
        bare = focus.wh in ("who", "what", "which") and not asked and not before
        if len(after) > 1 and lower[inverted] in AUXILIARIES and not _verb_after(parse, inverted):
            rest = after[1:]
            verb = _main_verb(parse, rest, lower[inverted], bare, wordnet)
            if verb is not None or lower[inverted] in BE:
                cut = _subject_length(parse, rest) if verb is None else rest.index(verb)
                clause = [*rest[:cut], inverted, *rest[cut:]]
                stranded = lower[rest[-1]] in COMMON_PREPOSITIONS and cut < len(rest)
                adverbial = before or stranded or focus.wh.startswith(("whe", "why", "how"))
                gap = "modifier" if adverbial and focus.wh not in ("how many", "how much") else "object"
                text = say(clause, before, None)
                return _split(parse, text, gap, clause, inverted if verb is None else verb, asked)
    at_once = gap == "subject" and focus.wh in ("who", "what") and not asked
    head = next(_verbs(parse, clause), clause[0] if at_once and clause else None)
    while head is not None and lower[head] in AUXILIARIES and (verb := _verb_after(parse, head)):
        head = verb
    return _split(parse, text, gap, clause, head, asked)


def _verbs(parse: Parse, clause: list[int]) -> Iterator[int]:
    for at in clause:
        word = parse.words[at].lower()
        if parse.tags[at].startswith("V") or is_past(word) or (word in AUXILIARIES and word != "'s"):
            yield at


def _verb_after(parse: Parse, auxiliary: int) -> int | None:
    """Return the verb that follows an auxiliary with no subject between them, as in "is still made"."""
    for at, word in enumerate(parse.words[auxiliary + 1 :], auxiliary + 1):
        if word in ("be", "been") or (word.islower() and (is_past(word) or _is_participle(parse, at))):
            return at
        if not (word in QUESTION_ADVERBS or (word.islower() and word.endswith("ly") and parse.tags[at] == "RB")):
            break
    return None


def _subject_length(parse: Parse, rest: list[int]) -> int:
    """Return how many of the words after an inverted "is" come before it in a statement."""
    words = [parse.words[at] for at in rest]
    for length, word in enumerate(words[1:], 1):
        if word in ("when", "while"):
            return length
        if word in WH_WORDS or word == "that":  # What is left belongs to a relative clause.
            return len(rest)
    if words[0] == "there":
        return 1
    predicate = words[-1] in COMMON_PREPOSITIONS | {"there"} or (parse.tags[rest[-1]] == "JJ" and words[-1].islower())
    return len(rest) - (predicate and len(rest) > 1 and words[-2] not in DETERMINERS)


def _is_participle(parse: Parse, at: int) -> bool:
    return parse.tags[at] in ("VBN", "VBG") and parse.words[at].endswith(("ing", "n", "lt", "pt", "ght", "d", "ung"))


def _main_verb(parse: Parse, rest: list[int], auxiliary: str, bare: bool, wordnet: WordNet | None) -> int | None:
    """Return the verb that an inverted auxiliary goes with, or None if the auxiliary is itself the verb."""
    words = parse.words
    plain = [at for at in rest[1:] if words[at].isalpha() and words[at].islower() and words[at - 1] not in DETERMINERS]
    clause_end = next((at for at in rest[1:] if words[at] in WH_WORDS or words[at] in ("that", "to")), len(words))
    plain = [at for at in plain if at < clause_end]
    if auxiliary in BE or auxiliary in ("have", "has", "had"):
        participles = [at for at in plain if parse.tags[at] in ("VBN", "VBD") or is_past(words[at])]
        # In "What is the drug derived from yew?", the participle describes the noun.
        last = [at for at in participles if at == rest[-1] or words[at + 1] in COMMON_PREPOSITIONS]
        last = [at for at in last if not bare or at >= rest[-1] - 1 or auxiliary not in BE]
        return last[0] if last else None
    plain = [at for at in plain if words[at] not in COMMON_FUNCTION_WORDS or words[at] in DO | {"have", "be"}]

    def likelihood(at: int) -> tuple[bool, bool, bool, int]:
        listed = wordnet is None or bool(wordnet.synsets(words[at], "v"))
        closes = at == rest[-1] or words[at + 1] in COMMON_FUNCTION_WORDS or not words[at + 1].islower()
        return listed, parse.tags[at] in ("VB", "VBP"), closes, -at

    return max(plain, key=likelihood, default=None)


def _split(parse: Parse, text: str, gap: str, clause: list[int], head: int | None, asked: list[int]) -> Affirmed:
    lower = [word.lower() for word in parse.words]
    cut = clause.index(head) if head in clause else len(clause)
    subject, *early = _phrases(clause[:cut], lower)
    complement, *late = _phrases(clause[cut + 1 :], lower)
    copula = head is None or lower[head] in BE
    if copula:  # What follows a linking verb is not an object.
        late, complement = [complement, *late], []
    subject, complement = (asked if gap == "subject" else subject), complement or (asked if gap == "object" else [])
    modifiers = [phrase for phrase in (*late, *early, asked) if phrase and phrase not in (subject, complement)]
    return Affirmed(text, copula, gap, subject, [] if head is None else [head], complement, modifiers)


def _phrases(positions: list[int], lower: list[str]) -> list[list[int]]:
    """Return the content words before the first preposition, and then those of each later phrase."""
    opened = itertools.accumulate(lower[at] in COMMON_PREPOSITIONS | WH_WORDS | {",", "that"} for at in positions)
    phrases: dict[int, list[int]] = {0: []}
    for at, number in zip(positions, opened, strict=True):
        if lower[at] not in COMMON_FUNCTION_WORDS and any(map(str.isalnum, lower[at])):
            phrases.setdefault(number, []).append(at)
    return list(phrases.values())
