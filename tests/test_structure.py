"""The shape of the package: what `lint-imports` does not see."""

import ast
import functools
import graphlib
from collections import defaultdict
from pathlib import Path

import featurealg as fa

ROOT = Path(fa.__file__).parent
SOURCES = {path.relative_to(ROOT).with_suffix("").parts: path.read_text("utf-8") for path in ROOT.rglob("*.py")}
#: Those of named tuples, numba and scipy.
FOREIGN = {"_replace", "_asdict", "_fields", "_make", "_cache", "_shape"}


@functools.cache
def nodes_of(source):
    return list(ast.walk(ast.parse(source)))


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in FOREIGN


def is_own(node):
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def defined(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return (
        node.attr if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node.value) else ""
    )


def trespasses(sources):
    """Return each use of a private name that another package defines, and the user's own does not."""
    nodes = [(module, node) for module, source in sources.items() for node in nodes_of(source)]
    owners = defaultdict(set)
    for module, node in nodes:
        owners[defined(node)].add(module[0])
    found = []
    for module, node in nodes:
        if isinstance(node, ast.Attribute) and is_private(node.attr) and not is_own(node.value):
            if owners[node.attr] and module[0] not in owners[node.attr]:
                found.append((module, node.attr))
        elif isinstance(node, ast.ImportFrom) and (origin := node.module.split("."))[0] == "featurealg":
            found += [
                (module, each.name) for each in node.names if is_private(each.name) and origin[1:2] != [module[0]]
            ]
    return found


def circle(sources):
    """Return a circle of imports, those inside functions included, or None."""
    imports = defaultdict(set)
    for module, source in sources.items():
        for node in nodes_of(source):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("featurealg"):
                origin = tuple(node.module.split(".")[1:])
                for each in node.names:
                    imports[module] |= {origin, (*origin, each.name), (*origin, each.name, "__init__")} & sources.keys()
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def test_no_package_uses_another_s_private_names():
    assert trespasses(SOURCES) == []
    planted = {("cli", "planted"): "from featurealg.algebra.space import _position\nspace._caches"}
    assert [name for _, name in trespasses(SOURCES | planted)] == ["_position", "_caches"]


def test_no_imports_go_in_a_circle():
    assert circle(SOURCES) is None
    assert circle(SOURCES | {("algebra", "labels"): "def late():\n from featurealg.algebra import space"})
