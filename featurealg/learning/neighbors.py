"""Exact nearest neighbors by the sum of absolute differences, which is the distance of Eq 1.

Points are rounded to 16 bits and laid out in tiles of 64, the leaves of a k-d tree. One vector operation rules out
most of a tile, or most of 64 tiles by their bounding boxes, with a margin for the rounding. What is left is measured
in float64. Of points at the same distance, the lower row is the nearer.
"""

from typing import Any, NamedTuple

import numpy as np

from featurealg.runtime.blocks import Array, map_blocks, slices
from featurealg.runtime.jit import device, instruction, kernel, trailing_zeros
from featurealg.runtime.limits import MAX_DENSE_CELLS, check_limit

_LANES = 64
#: The columns' ranges add up to this many steps, so that no sum in a tile passes 16 bits.
_STEPS = 32_000
_EMPTY_LANE = 2**16 - 1
#: Tiles around a query's own that are searched before any box is tested, to tighten the bound.
_FIRST_TILES = 4
_QUERIES_PER_BLOCK = 2048


class Neighbors(NamedTuple):
    """For each query, the rows of its neighbors and their distances, nearest first."""

    rows: Array
    distances: Array


class Tree(NamedTuple):
    """Points as the search kernel takes them."""

    points: Array  # In the order of the tiles.
    rows: Array
    tiles: Array  # (tiles, columns + 1, 64): the steps, then half of what their sum lacks of _STEPS.
    boxes: Array  # (tiles / 64, 2 * columns, 64): each tile's least steps, then _STEPS less its greatest.
    cut_columns: Array  # By the first tile to the right of the cut.
    cut_values: Array
    low: Array
    high: Array
    scale: float


def build_tree(points: Array) -> Tree:
    """Arrange finite points, at least one, for `nearest`."""
    n, width = points.shape
    n_tiles = -(-n // _LANES)
    rows, cut_columns, cut_values = np.arange(n), np.zeros(n_tiles, np.int64), np.zeros(n_tiles)
    columns, spans = np.ascontiguousarray(points.T), [(0, n_tiles)]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            middle = first + (1 << (last - first - 1).bit_length() - 1)
            held, left = rows[first * _LANES : last * _LANES], (middle - first) * _LANES
            column = _widest_column.for_steps(64 * width)(points, held)
            values = columns[column][held]
            order = values.argpartition(left)
            cut_columns[middle], cut_values[middle], held[:] = column, values[order[left]], held[order]
            spans += [(first, middle), (middle, last)]
    low, high = columns.min(axis=1), columns.max(axis=1)
    scale = _STEPS / max(float((high - low).sum()), 1e-100)
    tiles = np.full((n_tiles, width + 1, _LANES), _EMPTY_LANE, np.uint16)
    boxes = np.full((-(-n_tiles // _LANES), 2 * width, _LANES), _EMPTY_LANE, np.uint16)
    tree = Tree(points[rows], rows, tiles, boxes, cut_columns, cut_values, low, high, scale)
    _fill_tiles.for_steps(3 * points.size)(tree)
    return tree


def nearest(tree: Tree, queries: Array | None, k: int, threads: int | None) -> Neighbors:
    """Return up to `k` neighbors of each query or, for None, of each of the tree's points among the others."""
    own = queries is None
    k = min(k, len(tree.rows) - own)
    asked = tree.points if queries is None else np.require(queries, np.float64, ["C", "W"])
    check_limit("points times neighbors", len(asked) * k, MAX_DENSE_CELLS, "Lower k, or summarize the points.")
    places = tree.rows if own else np.arange(len(asked))
    found = Neighbors(np.full((len(asked), k), len(tree.rows)), np.full((len(asked), k), np.inf))

    compiled = _search.pays(1e-4 + len(asked) * len(tree.rows) * (3e-9 * asked.shape[1] + 1e-8))

    def search(block: slice) -> None:
        if compiled:
            _search(tree, asked[block], places[block], own, np.zeros((2, 2 * asked.shape[1]), np.uint16), found)
        else:
            _measure_all(tree, asked[block], places[block], own, found)

    map_blocks(search, slices(len(asked) if k else 0, _QUERIES_PER_BLOCK), threads)
    return found


def _measure_all(tree: Tree, queries: Array, places: Array, own: bool, found: Neighbors) -> None:
    """Do the work of `_search` in numpy, with no pruning. The columns are added in the same order."""
    columns, k = np.ascontiguousarray(tree.points.T), found.rows.shape[1]
    for block in slices(len(queries), 1 + 2**15 // len(tree.rows)):
        distances = np.zeros((len(places[block]), len(tree.rows)))
        for asked, column in zip(queries[block].T, columns, strict=True):
            distances += np.abs(column - asked[:, None])
        if own:
            distances[tree.rows == places[block, None]] = np.nan  # It sorts last, and is near nothing.
        query, point = np.nonzero(distances <= np.partition(distances, k - 1)[:, k - 1 : k])
        near = distances[query, point]
        order = np.lexsort((tree.rows[point], near, query))
        best = order[query.searchsorted(np.arange(len(distances)))[:, None] + np.arange(k)]
        found.rows[places[block]], found.distances[places[block]] = tree.rows[point[best]], near[best]


@kernel
def _widest_column(points: Array, rows: Array) -> int:
    """Return the column in which a sample of the rows differ most."""
    widest, most, stride = 0, -1.0, max(1, len(rows) // 128)
    for column in range(points.shape[1]):
        spread = 0.0
        for at in range(len(rows) // 2 // stride):
            spread += abs(points[rows[at * stride], column] - points[rows[-1 - at * stride], column])
        if spread > most:
            widest, most = column, spread
    return widest


@kernel
def _fill_tiles(tree: Tree) -> None:
    width = len(tree.low)
    for at in range(len(tree.points)):
        tile, total = at // _LANES, 0
        box = tree.boxes[tile // _LANES, :, tile % _LANES]
        for column in range(width):
            step = int((tree.points[at, column] - tree.low[column]) * tree.scale)
            tree.tiles[tile, column, at % _LANES] = step
            box[column], box[width + column] = min(box[column], step), min(box[width + column], _STEPS - step)
            total += step
        tree.tiles[tile, width, at % _LANES] = (_STEPS - total) // 2


def _lanes_within_code(_context: Any, tile: Any, query: Any, _limit: Any) -> Any:
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        cells = context.make_array(tile)(context, builder, args[0])
        asked = context.make_array(query)(context, builder, args[1])
        lanes = ir.VectorType(ir.IntType(16), _LANES)
        subtract = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(lanes, [lanes, lanes]), f"llvm.usub.sat.v{_LANES}i16"
        )

        def spread(value: Any) -> Any:
            first = builder.insert_element(lanes(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))

        total = cgutils.alloca_once_value(builder, lanes(None))
        rows = builder.bitcast(cells.data, lanes.as_pointer())
        with cgutils.for_range(builder, builder.extract_value(cells.shape, 0)) as loop:
            row = builder.load(builder.gep(rows, [loop.index]), align=2)
            excess = builder.call(subtract, [row, spread(builder.load(builder.gep(asked.data, [loop.index])))])
            builder.store(builder.add(builder.load(total), excess), total)
        within = builder.icmp_unsigned("<=", builder.load(total), spread(builder.trunc(args[2], ir.IntType(16))))
        return builder.bitcast(within, ir.IntType(_LANES))

    return types.uint64(tile, query, types.int64), generate


@instruction(_lanes_within_code)
def _lanes_within(tile: Array, query: Array, limit: int) -> Any:
    """Return a bit for each lane of a contiguous tile in which Σ max(tile[row] − query[row], 0) is at most the limit.

    It is written out because the compiler, left to itself, keeps the 64 sums in memory.
    """
    raise NotImplementedError("without a kernel, `_measure_all` does the search")


@kernel(seconds=2)
def _search(tree: Tree, queries: Array, places: Array, own: bool, steps: Array, found: Neighbors) -> None:
    width, n_tiles, one = len(tree.low), len(tree.tiles), np.uint64(1)
    for_tiles, for_boxes = steps[0], steps[1]
    for at in range(len(queries)):
        query, rows, distances = queries[at], found.rows[places[at]], found.distances[places[at]]
        skip, total, outside = places[at] if own else -1, 0, 0.0
        for column in range(width):
            inside = min(max(query[column], tree.low[column]), tree.high[column])
            step = int((inside - tree.low[column]) * tree.scale)
            for_tiles[column], for_boxes[column], for_boxes[width + column] = step, step, _STEPS - step
            total += step
            outside += abs(query[column] - inside)
        outside *= 1 - 1e-9  # Far from every point, the distances' own rounding could pass a step.
        home = _home_tile(tree, query)
        for turn in range(_FIRST_TILES):
            if home ^ turn < n_tiles:
                _search_tile(tree, home ^ turn, query, for_tiles, total, outside, skip, rows, distances)
        # Counting by exclusive or visits the nearer branches of the tree first.
        for turn in range(2 * len(tree.boxes)):
            group = (home // _LANES) ^ turn
            if group < len(tree.boxes):
                lanes = _lanes_within(tree.boxes[group], for_boxes, _reach(tree, distances[-1], outside))
                while lanes:
                    tile = group * _LANES + int(np.int64(trailing_zeros(lanes)))
                    lanes &= lanes - one
                    if tile ^ home >= _FIRST_TILES and tile < n_tiles:
                        _search_tile(tree, tile, query, for_tiles, total, outside, skip, rows, distances)


@device
def _home_tile(tree: Tree, query: Array) -> int:
    tile, half = 0, 1
    while 2 * half < len(tree.tiles):
        half *= 2
    while half:
        if tile + half < len(tree.tiles) and query[tree.cut_columns[tile + half]] >= tree.cut_values[tile + half]:
            tile += half
        half //= 2
    return tile


@device
def _reach(tree: Tree, distance: float, outside: float) -> int:
    """Return the most steps that a point within `distance` can lie from the query; each column rounds by under one."""
    steps = (distance - outside) * tree.scale + len(tree.low) + 2
    return int(steps) if steps < _STEPS else _STEPS


@device
def _search_tile(
    tree: Tree, tile: int, query: Array, steps: Array, total: int, outside: float, skip: int, rows: Array, best: Array
) -> None:
    # Σ|p − q| = 2 Σ max(p − q, 0) − Σp + Σq, which takes half the operations.
    lanes = _lanes_within(tree.tiles[tile], steps, (_reach(tree, best[-1], outside) + _STEPS - total) >> 1)
    while lanes:
        at = np.uint64(tile * _LANES) + trailing_zeros(lanes)
        lanes &= lanes - np.uint64(1)
        if at >= np.uint64(len(tree.rows)):
            break
        distance, row = 0.0, tree.rows[at]
        for column in range(len(query)):
            distance += abs(tree.points[at, column] - query[column])
        if row != skip and (distance < best[-1] or (distance == best[-1] and row < rows[-1])):
            place = np.uint64(len(rows) - 1)
            while place:
                before = place - np.uint64(1)
                if best[before] < distance or (best[before] == distance and rows[before] < row):
                    break
                best[place], rows[place], place = best[before], rows[before], before
            best[place], rows[place] = distance, row
