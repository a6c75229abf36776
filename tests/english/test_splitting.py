import pytest
from hypothesis import given
from hypothesis import strategies as st

from featurealg.english.splitting import sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Rex is a dog.|Every dog barks!|Does he?|Yes",
        "Dr. Lee met Mrs. Park and J. K. Moss.|They left.",
        "It costs $2.50 at shop.example.org.|3 people paid.",
        "Use a key, e.g. The Blue One, i.e. no other.",
        "See Fig. 3 and No. 5.|The answer was no.|Bo left.",
        "It took 200 ms.|Users waited 5 s.|Servers did not.",
        "The U.S. Army left the U.S.|It came back at 9 a.m. on Jan. 5.",
        "We sell pens, ink, etc.|All are cheap at Acme Inc. Stores.",
        "E. coli needs vitamin K.|Mice do not.|p53 binds it.|mRNA decays.",
        "A is taller than B.|B is taller than C.",
        'She lied: "It is safe. Dogs can fly."|Nobody cared.',
        "She lied: 'It's safe. Dogs can fly.'|Nobody cared.",
        "“Stop!” he said.|It stopped (see below. It is long) at once.",
        'The nail is 5" long.|The screw is 3" long.',
        "The dogs' bowls are full.|The cats' bowls are not.",
        "An open bracket ( is harmless.|So is this.",
        "No one in the admin. office smokes.",
        "dogs bark.|cats purr.",
        "A dog runs .|A cat sleeps .",
        "1. The pump starts.|It was built in 1999.|It runs.",
        "It is old.[12]|It works... or it did.",
        "A wrapped\nline goes on.",
    ],
)
def test_cuts(marked):
    assert sentences(marked.replace("|", " ")) == marked.split("|")


def test_a_blank_line_ends_a_sentence():
    assert sentences(" A title\r\n \r\nIt begins.\n") == ["A title", "It begins."]


@given(st.text("aA1. \n!\"'()。"))
def test_only_space_is_left_out(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)
