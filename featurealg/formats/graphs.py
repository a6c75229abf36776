"""Graphs as an indented tree, GraphML and DOT, in which users' text stays text."""

import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from featurealg.runtime.display import printable
from featurealg.runtime.errors import FormatError

Edges: TypeAlias = Iterable[tuple[int, int, float]]
_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = str.maketrans({sign: f"&#{ord(sign)};" for sign in "\t\n\r"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_GRAPHML_HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="members" for="node" attr.name="members" attr.type="string"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>
  <graph edgedefault="directed">
"""


def members_text(members: Sequence[str]) -> str:
    """Return a node's words as a JSON list, for formats that have no lists."""
    return json.dumps(members, ensure_ascii=not all(map(str.isprintable, members)))


def tree_lines(nodes: Sequence[Sequence[str]], edges: Edges, roots: Sequence[int]) -> Iterator[str]:
    """Yield a line for each root and each edge, indented below its broader end."""
    children: list[list[tuple[int, float]]] = [[] for _ in nodes]
    for source, target, score in edges:
        children[target].append((source, score))
    # A node is opened under one parent only. Under all, the lines would grow with the paths, and a cycle never end.
    opened_under, waiting = dict.fromkeys(roots, -1), deque(roots)
    while waiting:
        for child, _ in children[parent := waiting.popleft()]:
            if child not in opened_under:
                opened_under[child] = parent
                waiting.append(child)
    stack = [(0, -1, root, 1.0) for root in reversed(roots)]
    while stack:
        depth, parent, node, score = stack.pop()
        opened = opened_under[node] == parent
        names = nodes[node] if opened else nodes[node][:1]
        marks = f" ({score:.4g})" * (score != 1) + " ..." * (not opened and bool(children[node] or nodes[node][1:]))
        yield f"{'  ' * depth}{' <=> '.join(map(printable, names))}{marks}\n"
        if opened:
            stack += [(depth + 1, node, *child) for child in reversed(children[node])]


def graphml_lines(nodes: Sequence[Sequence[str]], edges: Edges) -> Iterator[str]:
    """Yield GraphML whose nodes are named by their first word. What XML cannot hold is spelled out."""
    names = [_NOT_XML.sub(lambda sign: printable(sign[0]), members[0]) for members in nodes]
    for name, times in Counter(names).most_common(1):
        if times > 1:
            raise FormatError(f"GraphML cannot hold control characters, and two nodes would be {name!r}. Rename one.")
    ids = [name.translate(_ENTITIES).replace('"', "&quot;") for name in names]
    yield _GRAPHML_HEAD
    for name, members in zip(ids, nodes, strict=True):
        yield f'    <node id="{name}"><data key="members">{members_text(members).translate(_ENTITIES)}</data></node>\n'
    for source, target, score in edges:
        yield f'    <edge source="{ids[source]}" target="{ids[target]}"><data key="weight">{score!r}</data></edge>\n'
    yield "  </graph>\n</graphml>\n"


def dot_lines(nodes: Sequence[Sequence[str]], edges: Edges) -> Iterator[str]:
    """Yield DOT that draws the broader nodes on top, each with a line for each of its words."""
    yield "digraph {\n  rankdir=BT\n  node [shape=box]\n"
    for number, members in enumerate(nodes):
        # Graphviz reads both backslash escapes and entities in a label.
        lines = (re.sub(r'[\\"]', r"\\\g<0>", printable(word)).replace("&", "&amp;") for word in members)
        label = r"\n".join(lines)
        yield f'  {number} [label="{label}"]\n'
    for source, target, score in edges:
        yield f'  {source} -> {target} [score="{score!r}"]\n'  # Graphviz's own weights are whole numbers.
    yield "}\n"
