"""Kernels that read the heads of noun phrases from a stream of roles, which starts and ends with `Role.END`."""

from typing import NamedTuple

import numpy as np

from featurealg.english.roles import Role
from featurealg.runtime.blocks import Array
from featurealg.runtime.jit import device, kernel

LONGEST_LIST = 24
#: In tokens, of a phrase and of what may stand between a subject and its verb.
_LONGEST_PHRASE, _LONGEST_ASIDE = 12, 60
#: No list is longer than this many tokens.
REACH = LONGEST_LIST * (_LONGEST_PHRASE + _LONGEST_ASIDE + 4)
_NONE = -1


class Slot(NamedTuple):
    """What a pattern asks of the phrases on one side of its cue."""

    step: int  # 1 after the cue, and -1 before it.
    most: int  # Phrases.
    plural: bool
    subject: bool


class Lists(NamedTuple):
    """The phrases in one slot of each match: match m has `heads[starts[m]:starts[m + 1]]`."""

    starts: Array
    heads: Array  # Places in the stream.
    edges: Array  # The place of the first token beyond each list.


def read_lists(roles: Array, places: Array, slot: Slot) -> Lists:
    """Read the list of phrases at each place."""
    starts, edges = np.zeros(len(places) + 1, np.int64), np.empty(len(places), np.int64)
    heads = np.empty(len(places) * slot.most, np.int64)
    _read_lists.for_steps(50 * len(places))(roles, places, slot, starts, heads, edges)
    return Lists(starts, heads[: starts[-1]], edges)


@kernel(seconds=2)
def _read_lists(roles: Array, places: Array, slot: Slot, starts: Array, heads: Array, edges: Array) -> None:
    for match in range(len(places)):
        n, at, closed = starts[match], places[match], False
        edges[match] = at
        for _ in range(slot.most):
            head, edge = _phrase(roles, at, slot)
            if edge == at:
                break
            if head != _NONE and (roles[head] == Role.PLURAL or not slot.plural):
                heads[n] = head
                n += 1
            edges[match] = edge
            at = _past_aside(roles, edge, 1) if slot.step > 0 else edge
            separator = at
            if roles[at] == Role.COMMA and slot.step > 0:
                at += 1
            if closed:
                break
            if roles[at] == Role.CONJUNCTION:
                at, closed = at + slot.step, slot.step > 0
            if roles[at] == Role.COMMA and slot.step < 0:
                at -= 1
            if at == separator:
                break
        starts[match + 1] = n


@device
def _phrase(roles: Array, at: int, slot: Slot) -> tuple[int, int]:
    if slot.step > 0:
        return _phrase_after(roles, at)
    if slot.subject:
        return _subject(roles, at)
    head, edge = _phrase_before(roles, at)
    if slot.plural and head != _NONE and roles[head] != Role.PLURAL and _is_preposition(roles[edge]):
        return _phrase_before(roles, edge - 1)  # "animals of the forest such as"
    return head, edge


@device
def _phrase_after(roles: Array, start: int) -> tuple[int, int]:
    """Return the head of the phrase that starts here, and the place after the phrase."""
    head, edge = _NONE, start
    for at in range(start, start + _LONGEST_PHRASE):
        role = roles[at]
        if role == Role.END:
            break
        if roles[at + 1] == Role.HYPHEN or role == Role.HYPHEN or roles[at - 1] == Role.HYPHEN:
            head, edge = _NONE, at + 1
        elif role == Role.KIND and roles[at + 1] == Role.OF:
            head = _NONE
        elif _is_noun(role):
            head, edge = at, at + 1
            if role == Role.PLURAL:
                break
        elif role == Role.QUOTE:
            edge += edge == at and at > start
        elif head != _NONE:
            if role != Role.ADJECTIVE and not (role == Role.VERB and roles[head] == Role.NAME):
                break
        elif not _leads_to_head(role, roles[at - 1], at == start):
            break
    return head, edge + (head != _NONE and roles[edge] == Role.QUOTE)


@device
def _leads_to_head(role: int, previous: int, first: bool) -> bool:
    if role == Role.DETERMINER:
        return first or previous == Role.OF or previous == Role.DETERMINER
    if role == Role.OF:
        return not first and (previous == Role.KIND or previous == Role.DETERMINER)
    if role == Role.COMMA or role == Role.CONJUNCTION:  # "a large, flightless bird"
        return not first and previous >= Role.ADJECTIVE
    return role >= Role.ADJECTIVE


@device
def _phrase_before(roles: Array, end: int) -> tuple[int, int]:
    """Return the head of the phrase that ends here, and the place before the phrase."""
    head = _past_aside(roles, end, -1)
    head -= roles[head] == Role.QUOTE
    if not _is_noun(roles[head]):
        return _NONE, end
    at = head - 1
    while head - at < _LONGEST_PHRASE and _modifies(roles[at]):
        at -= 1
    at -= roles[at] == Role.DETERMINER
    return _NONE if roles[head - 1] == Role.HYPHEN else head, at


@device
def _subject(roles: Array, end: int) -> tuple[int, int]:
    """Return the phrase before a verb or, if that belongs to another phrase, the one that opens the sentence."""
    head, edge = _phrase_before(roles, end)
    if edge != end and not _is_preposition(roles[edge]) and roles[edge] != Role.CONJUNCTION:
        return head, edge
    if edge == end and roles[end] != Role.COMMA:
        return _NONE, end
    for start in range(end, end - _LONGEST_ASIDE, -1):
        if roles[start] == Role.END:
            head, edge = _phrase_after(roles, start + 1)
            follows = roles[_past_aside(roles, edge, 1)]
            if follows == Role.COMMA or follows == Role.CONJUNCTION:
                return head, start
            break
    return _NONE, end


@device
def _past_aside(roles: Array, at: int, step: int) -> int:
    """Return the place beyond the brackets that open here, if any do."""
    depth = 0
    for place in range(at, at + step * _LONGEST_ASIDE, step):
        depth += step * (int(roles[place] == Role.OPENING) - int(roles[place] == Role.CLOSING))
        if roles[place] == Role.END or (depth <= 0 and place == at):
            break
        if depth == 0:
            return place + step
    return at


@device
def _is_noun(role: int) -> bool:
    return Role.NAME <= role <= Role.PLURAL


@device
def _is_preposition(role: int) -> bool:
    return role == Role.PREPOSITION or role == Role.OF


@device
def _modifies(role: int) -> bool:
    return (role >= Role.NAME and role != Role.PLURAL) or role == Role.HYPHEN or role == Role.QUOTE
