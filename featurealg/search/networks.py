"""The networkx graph of an `EntailmentGraph`. Importing this needs the graph extra."""

from typing import Any

from featurealg.formats.graphs import members_text
from featurealg.runtime.checks import import_extra


class NodeData(dict[str, Any]):
    """A node's attributes. networkx's file writers read them by `items` and refuse tuples, so there they get text."""

    def items(self) -> Any:
        members = self.get("members")
        return ({**self, "members": members_text(members)} if isinstance(members, tuple) else {**self}).items()

    def copy(self) -> "NodeData":  # The writer of GEXF reads a copy.
        return NodeData({**self})

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ({**self},)


class DiGraph(import_extra("networkx", "graph").DiGraph):  # type: ignore[misc]
    """A `networkx.DiGraph` that can be written, and its copies too, though its nodes have tuples of `members`."""

    node_attr_dict_factory = NodeData
