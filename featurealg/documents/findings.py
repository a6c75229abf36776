"""What checking a claim gives."""

from collections.abc import Hashable
from dataclasses import dataclass

from featurealg.sentences.judgment import Judgment

#: What can become of a claim, the most alarming first.
OUTCOMES = ("contradicted", "disputed", "open", "supported")
SAME_WORDS = "the sentences are the same, word for word"


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence of a document.

    Attributes
    ----------
    document : str or int
        The document's name, or its position in a list.
    line : int
        The line on which the sentence starts, from 1.
    text : str
        The sentence on one line, without markup. An item of a list may begin with the list's introduction.
    heading : str
        The heading that it stands under, if any.
    """

    document: Hashable
    line: int
    text: str
    heading: str = ""

    @property
    def place(self) -> str:
        """The document and the line, as in "rules.md:12"."""
        name, line = str(self.document), f":{self.line}"
        return name if name.endswith(line) else name + line


@dataclass(frozen=True, kw_only=True)
class Finding(Judgment):
    """A `Judgment` of a claim by some documents.

    Attributes
    ----------
    claim : str
    evidence : tuple of Passage
        The passages that the judgment rests on, the best first. With no judgment, those closest to the claim.
    supporting, opposing : tuple of Passage
        The evidence for the claim, and against it. If there are both, the documents disagree and the label is
        "neutral".
    """

    claim: str = ""
    evidence: tuple[Passage, ...] = ()
    supporting: tuple[Passage, ...] = ()
    opposing: tuple[Passage, ...] = ()

    @property
    def outcome(self) -> str:
        """One of "supported", "contradicted", "disputed" (there is evidence on both sides) and "open"."""
        if self.supporting:
            return "disputed" if self.opposing else "supported"
        return "contradicted" if self.opposing else "open"

    def roles(self) -> list[tuple[str, Passage]]:
        """Return the passages to show, each with its role: "for", "against" or "closest"."""
        sides = [("for", each) for each in self.supporting] + [("against", each) for each in self.opposing]
        return sides or [("closest", each) for each in self.evidence]
