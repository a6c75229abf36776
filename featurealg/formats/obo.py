"""An ontology in the OBO format, as kinds and their synonyms."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from featurealg.formats.archive import damage_reported
from featurealg.formats.files import PathLike, numbered_lines, open_text
from featurealg.runtime.errors import FormatError

_TAGS = ("id:", "name:", "synonym:", "exact_synonym:", "is_a:", "is_obsolete:")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')


class Ontology(NamedTuple):
    """Pairs of (narrower, broader) terms; and each term with its id, and with each of its exact synonyms."""

    edges: list[tuple[str, str]]
    synonyms: list[tuple[str, str]]


def read_obo(path: PathLike) -> Ontology:
    """Read the terms that are not obsolete, and their `is_a` links. Terms of one name are told apart by their ids."""
    import obonet

    with damage_reported(path):
        graph = obonet.read_obo(io.StringIO("".join(_needed_lines(path))), ignore_obsolete=False)
    obsolete = {key for key, term in graph.nodes.items() if term.get("is_obsolete", "").lower() == "true"}
    # A parent that another file defines has only its id.
    plain = {key: _unescaped(term.get("name") or key) for key, term in graph.nodes.items() if key not in obsolete}
    uses = Counter(map(str.casefold, plain.values()))
    names = {key: name if uses[name.casefold()] == 1 else f"{name} ({key})" for key, name in plain.items()}
    edges = [(names[child], names[parent]) for child, parent in graph.edges() if child in names and parent in names]
    if not edges:
        raise FormatError(
            f"{path} has no [Term] with an is_a, so it holds no taxonomy. Give an ontology in OBO format."
        )
    others = ((key, word) for key in names for word in (key, plain[key], *_exact_synonyms(graph.nodes[key])))
    return Ontology(edges, [(names[key], word) for key, word in others if word.strip()])


def _needed_lines(path: PathLike) -> Iterator[str]:
    """obonet parts stanzas at blank lines, which the format neither needs between them nor forbids within them."""
    yield "ontology: read\n"
    with open_text(path) as stream:
        for _, line in numbered_lines(stream, path):
            line = line.strip()
            if line.startswith("["):
                yield f"\n{line}\nontology: read\n"
            elif line.startswith(_TAGS) and "gci_relation=" not in line:  # Such a link holds only under a condition.
                yield f"{line}\n"


def _exact_synonyms(term: dict[str, Any]) -> Iterator[str]:
    for tag in ("synonym", "exact_synonym"):
        for found in filter(None, map(_SYNONYM.match, term.get(tag, ()))):
            if tag == "exact_synonym" or found[2] == "EXACT":
                yield _unescaped(found[1])


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nWt" else escape[1], text)
