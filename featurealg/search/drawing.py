"""A picture of one node's surroundings in a graph: narrower nodes to its left, and broader ones to its right."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from featurealg.algebra.canonical import Matrix
from featurealg.runtime.checks import import_extra
from featurealg.runtime.display import printable

#: The nodes that one column shows.
_MOST = 12
#: A column's and a node's room, in inches.
_COLUMN, _ROW = 2.5, 0.55
#: A box's share of that room, and the text that fits it.
_WIDTH, _HEIGHT, _CHARACTERS, _LINES = 0.76, 0.86, 29, 3


def draw_surroundings(matrix: Matrix, members: Sequence[Sequence[str]], node: int, steps: int, ax: Any) -> Any:
    """Draw a column for each distance from `node`, with the edges between neighboring columns."""
    columns, n_hidden = _columns(matrix, node, steps)
    left, right = min(columns), max(columns)
    height = max(len(column) + bool(n_hidden[x]) for x, column in columns.items())
    if ax is None:
        size = _COLUMN * len(columns), _ROW * height + 0.5
        ax = import_extra("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")[1]
    box = import_extra("matplotlib.patches", "plot").Rectangle
    text = {"ha": "center", "va": "center", "fontsize": 8, "parse_math": False}
    ys: dict[int, float] = {}
    for x, column in columns.items():
        top = (len(column) + bool(n_hidden[x]) - 1) / 2
        for at, each in enumerate(column):
            ys[each] = y = top - at
            color = "#cfe5f3" if each == node else "#f4f4f4"
            ax.add_patch(box((x - _WIDTH / 2, y - _HEIGHT / 2), _WIDTH, _HEIGHT, facecolor=color, edgecolor="#555555"))
            ax.text(x, y, _label(members[each]), **text)
        if n_hidden[x]:
            ax.text(x, -top, f"and {n_hidden[x]:,} more", style="italic", **text)
    arrow = {"arrowstyle": "-|>", "color": "#0072b2", "shrinkA": 0, "shrinkB": 0, "linewidth": 0.8}
    for x in range(left, right):
        for source in columns[x]:
            for target in set(columns[x + 1]).intersection(matrix[[source]].indices.tolist()):
                ax.annotate("", (x + 1 - _WIDTH / 2, ys[target]), (x + _WIDTH / 2, ys[source]), arrowprops=arrow)
    ax.set(xlim=(left - 0.5, right + 0.5), ylim=(-height / 2, height / 2))
    ax.set_title("narrower → broader", fontsize="small")
    ax.set_axis_off()
    return ax


def _columns(matrix: Matrix, node: int, steps: int) -> tuple[dict[int, list[int]], dict[int, int]]:
    """Return the nodes shown at each signed distance, in the order of those they hang from, and how many are not."""
    columns, n_hidden, seen = {0: [node]}, {0: 0}, {node}
    edges = {1: matrix, -1: matrix.T.tocsr()}
    for distance, side in itertools.product(range(min(steps, matrix.shape[0])), edges):
        if nearer := columns.get(side * distance):
            found = [each for each in dict.fromkeys(edges[side][nearer].indices.tolist()) if each not in seen]
            seen.update(found)
            if found:
                x = side * (distance + 1)
                columns[x], n_hidden[x] = found[:_MOST], len(found[_MOST:])
    return columns, n_hidden


def _label(words: Sequence[str]) -> str:
    """Return a node's name, wrapped to fit its box, and the number of its other members."""
    name = printable(words[0])
    width = round(_CHARACTERS / (1 + sum(map(str.isupper, name)) / max(1, len(name)) / 4))  # Capitals are wider.
    # Names of gene sets have underscores for spaces, at which textwrap would not break.
    lines = re.findall(rf".{{1,{width}}}$|.{{1,{width - 1}}}[ _-]|.{{{width}}}", name)
    if len(lines) > (room := _LINES - (len(words) > 1)):
        lines = [*lines[: room - 1], "".join(lines[room - 1 :])[: width - 1] + "…"]
    return "\n".join(lines + [f"(+{len(words) - 1:,} merged)"] * (len(words) > 1))
