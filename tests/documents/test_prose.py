import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from featurealg.documents.blocks import read_blocks
from featurealg.documents.prose import read_sentences


def read(text, markdown=None):
    return [(sentence.line, sentence.text) for sentence in read_sentences(read_blocks(text, markdown))]


def texts(text, markdown=None):
    return [sentence for _, sentence in read(text, markdown)]


PARAGRAPH = [
    "The pump in Hall B was serviced by Dr. Amara Okafor of Northern Water on 3 May 1999.",
    "It moves 2.5 liters a second, and the valve behind it closes when the tank is full.",
    "Nobody but Amara Okafor may open the Blue Room.",
]


@pytest.mark.parametrize("markdown", [False, True])
@pytest.mark.parametrize("width", range(24, 130, 3))
def test_wrapping_changes_no_sentence(width, markdown):
    assert texts(textwrap.fill(" ".join(PARAGRAPH), width), markdown) == PARAGRAPH


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_sentence_has_the_line_on_which_it_starts(end):
    text = "Pumps\n=====\n\nThe pump starts at\nsix. It stops\nat nine.\nValves leak.\n".replace("\n", end)
    assert read(text) == [(4, "The pump starts at six."), (5, "It stops at nine."), (7, "Valves leak.")]


@pytest.mark.parametrize(
    "lines",
    [
        ["Users can log in", "Admins can delete any file that they own", "Guests can read"],
        ["dogs bark", "cats purr"],
        ["Refund policy", "Customers may return all goods within 30 days."],
        ["The pump shall stop when the tank is full", "The valve shall close."],
        ["Ann met Plan Co.", "Valves leak.", "Bo sells hats, etc.", "Pumps hum."],
    ],
)
def test_one_statement_on_each_line(lines):
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A well-\nknown and signifi-\ncant firm pays.", ["A well-known and significant firm pays."]),
        ("Steps\n1. Dogs bark\n2. Cats purr", ["Steps", "Dogs bark", "Cats purr"]),
        ("Rules:\nDogs bark\nR2: Cats purr", ["Rules:", "Dogs bark", "Cats purr"]),
        ("- Dogs bark\n* Cats purr\n  all day\n• Fish swim", ["Dogs bark", "Cats purr all day", "Fish swim"]),
        ("1. Dogs bark.\n2) Cats purr.\n3.1.4 Owls hoot.", ["Dogs bark.", "Cats purr.", "Owls hoot."]),
        ("REQ-7: Dogs bark.\n[R8] Cats purr.", ["Dogs bark.", "Cats purr."]),
        ("2.5 GB is the limit.\nE. coli grows.", ["2.5 GB is the limit.", "E. coli grows."]),
        ("The count rose to\n250. Then it fell.", ["The count rose to 250.", "Then it fell."]),
        ("Facts:\n- Dogs bark.\n- Cats purr.", ["Facts:", "Dogs bark.", "Cats purr."]),
        (
            "Guests must not:\n- Delete files;\n- run jobs.",
            ["Guests must not delete files", "Guests must not run jobs."],
        ),
        (
            "Bo shall:\n- log:\n  - errors\n  - calls\n- stop",
            ["Bo shall log: errors", "Bo shall log: calls", "Bo shall stop"],
        ),
        ("If the alarm sounds:\n\n- The door opens.", ["If the alarm sounds, the door opens."]),
        ("Common myths:\n- Bats are blind.", ["Common myths: Bats are blind."]),
        ("Users must:\n- pay, or\n- leave.", ["Users must: pay, or; leave"]),
        ("He claims:\n\n> Bats are blind.\n\n# End", ["He claims: Bats are blind."]),
        ("Caf\u0065\u0301s\u00a0are\u200b  o\u00adpen.", ["Cafés are open."]),
    ],
)
def test_layout(text, expected):
    assert texts(text) == expected


MARKDOWN = """\
---
title: Bats are blind
---
# Zoo

<!-- Bats are
blind. -->

## Mammals
Bats are **not** [blind](https://example.org), and `snake_case` is<br>fine.
Send <name> ~~no~~ a note. ![Bats are blind](bat.png)

```
Bats are blind.
```

| Id | Rule |
|----|------|
| R1 | Keepers must wear boots |
| R2 | 30 s |

# Shop
- [x] Hats are sold.
- [ ] Maps are sold.

<p>Pens &amp; ink
are sold.</p>
"""


def test_markdown_is_read_as_it_is_shown():
    assert list(read_sentences(read_blocks(MARKDOWN))) == [
        ("Bats are not blind, and snake_case is fine.", 10, ("Zoo", "Mammals")),
        ("Send <name> a note.", 11, ("Zoo", "Mammals")),
        ("Keepers must wear boots", 19, ("Zoo", "Mammals")),
        ("R2 | 30 s", 20, ("Zoo", "Mammals")),
        ("Hats are sold.", 23, ("Shop",)),
        ("[ ] Maps are sold.", 24, ("Shop",)),
        ("Pens & ink are sold.", 26, ("Shop",)),
    ]


def test_plain_text_is_not_taken_for_markup():
    text = "    The area is a*b*c for <all> of x_1.\n\n# of users is 5."
    assert texts(text) == ["The area is a*b*c for <all> of x_1.", "# of users is 5."]


@given(st.lists(st.sampled_from([*"\n\n\n  -*#>|:.,`~\t²", "1.", "Ab", "or", "not", "<b>", "---"])), st.booleans())
def test_any_layout_gives_tidy_sentences_on_real_lines(pieces, markdown):
    text = "".join(pieces)
    for line, sentence in read(text, markdown):
        assert 1 <= line <= text.count("\n") + 1
        assert sentence == " ".join(sentence.split()) != ""
