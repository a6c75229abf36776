"""A sentence's meaning, as users see it."""

from dataclasses import dataclass, field

from featurealg.logic.formulas import Formula
from featurealg.logic.notation import formula_text
from featurealg.logic.worlds import World
from featurealg.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Meaning:
    """What a text says, with no assumption. It prints as a formula of sets, and equals one that prints the same.

    Attributes
    ----------
    opaque : tuple of str
        The parts that are kept word for word.
    """

    _formula: Formula = field(repr=False)
    opaque: tuple[str, ...] = ()

    def holds(self, world: World) -> bool:
        """Return whether the text is true in a world, such as that of a judgment."""
        if not isinstance(world, World):
            raise InputError(f"holds takes a world, such as judgment.world; got {world!r:.80}.")
        return world.verifies(self._formula)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Meaning) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return formula_text(self._formula)
