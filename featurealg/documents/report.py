"""One self-contained HTML page of findings, with the words that differ marked. Users' text stays text."""

import difflib
import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from featurealg.documents.auditing import RELATIONS, Relation
from featurealg.documents.findings import OUTCOMES, Finding, Passage
from featurealg.runtime.display import printable

_TOKEN = re.compile(r"\w+(?:[.,'’]\w+)*|\S")
_TITLES = {
    "contradicts": "Contradict each other",
    "same": "Say the same",
    "entails": "The first entails the second",
    "contradicted": "Contradicted",
    "disputed": "The documents disagree",
    "open": "No judgment",
    "supported": "Supported",
}
_STYLE = """
:root { color-scheme: light dark; --line: #8885; --faint: #777; --kind: #888 }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
nav a { margin-right: 1.5rem; color: inherit; white-space: nowrap }
#contradicts, #contradicted { --kind: #d33 } #disputed, #entails { --kind: #d90 } #supported, #same { --kind: #2a6 }
article { border: 1px solid var(--line); border-left: 4px solid var(--kind); border-radius: 4px; margin: 1rem 0;
  padding: .5rem 1rem; break-inside: avoid; overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: minmax(5rem, 22%) 1fr; gap: .4rem 1rem; margin: .5rem 0 }
dd { margin: 0 } dt, summary, small, header p { color: var(--faint); font-size: .875rem } small { display: block }
mark { background: #fd58; color: inherit; border-radius: 2px } summary { cursor: pointer } ol { margin: .25rem 0 }
"""


def audit_page(relations: Sequence[Relation], scope: str) -> Iterator[str]:
    """Yield the page of an audit, in pieces. `scope` says what was audited."""
    return _page("Audit", scope, RELATIONS, [(each.relation, _relation_card(each)) for each in relations])


def check_page(findings: Sequence[Finding], scope: str) -> Iterator[str]:
    """Yield the page of some claims' findings, in pieces. `scope` says what they were checked against."""
    return _page("Claims", scope, OUTCOMES, [(finding.outcome, _finding_card(finding)) for finding in findings])


def _page(title: str, scope: str, kinds: Sequence[str], cards: Sequence[tuple[str, str]]) -> Iterator[str]:
    counts = Counter(kind for kind, _ in cards)
    links = " ".join(f'<a href="#{kind}">{_TITLES[kind]}: {counts[kind]:,}</a>' for kind in kinds if counts[kind])
    yield (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f'<meta name="viewport" content="width=device-width">\n<title>{title}</title>\n<style>{_STYLE}</style>\n'
        f"<header><h1>{title}</h1><p>{_text(scope)}</p></header>\n<nav>{links or 'Nothing was found.'}</nav>\n"
    )
    for kind in filter(counts.get, kinds):
        yield f'<section id="{kind}"><h2>{_TITLES[kind]}</h2>\n'
        yield from (card for of_kind, card in cards if of_kind == kind)
        yield "</section>\n"
    yield "</html>\n"


def _relation_card(relation: Relation) -> str:
    first, second = relation.first, relation.second
    rows = _passage_row(first, [second.text]) + _passage_row(second, [first.text])
    return _card(rows, relation.basis, relation.steps, relation.assumptions)


def _finding_card(finding: Finding) -> str:
    closest = finding.opposing[:1] or finding.supporting or finding.evidence[:1]
    rows = f"<dt>claim</dt><dd><b>{_marked(finding.claim, [passage.text for passage in closest])}</b></dd>"
    for role, passage in finding.roles():
        rows += _passage_row(passage, [finding.claim], f"{role} · ")
    return _card(rows, finding.basis, finding.steps, finding.assumptions)


def _card(rows: str, basis: str, steps: Sequence[str], assumptions: Sequence[str]) -> str:
    grounds = "".join(f"<li>{_text(step)}</li>" for step in steps)
    assumed = "".join(f"<small>Assuming: {_text(assumption)}</small>" for assumption in assumptions)
    return (
        f"<article><dl>{rows}</dl>{assumed}"
        f"<details><summary>Basis: {_text(basis)}</summary><ol>{grounds}</ol></details></article>\n"
    )


def _passage_row(passage: Passage, others: Sequence[str], role: str = "") -> str:
    heading = f"<small>under {_text(passage.heading)}</small>" if passage.heading else ""
    return f"<dt>{role}{_text(passage.place)}</dt><dd>{_marked(passage.text, others)}{heading}</dd>"


def _marked(text: str, others: Sequence[str]) -> str:
    """Return a text as HTML, with a mark on each run of words that no other text has at that place."""
    tokens = list(_TOKEN.finditer(text))
    words, differing = [token[0].casefold() for token in tokens], set(range(len(tokens)) if others else ())
    for other in others:
        matcher = difflib.SequenceMatcher(None, words, _TOKEN.findall(other.casefold()))
        for start, _, length in matcher.get_matching_blocks():
            differing.difference_update(range(start, start + length))
    if words[-1:] == ["."]:
        differing.discard(len(words) - 1)
    pieces, end = [], 0
    for at in sorted(differing):
        before = _text(text[end : tokens[at].start()])
        pieces += [before, "<mark>" * (at - 1 not in differing), _text(tokens[at][0])]
        pieces.append("</mark>" * (at + 1 not in differing))
        end = tokens[at].end()
    return "".join(pieces) + _text(text[end:])


def _text(text: str) -> str:
    return html.escape(printable(text))
