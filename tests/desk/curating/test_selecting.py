"""A rough selection becomes whole words, and a mention has a sentence."""

import pytest

from wsd_desk.desk.curating.selecting import sentence_around, snapped
from wsd_desk.records import Document, Mention


@pytest.mark.parametrize(
    ("dragged", "expected"),
    [
        ("a so|re thr|oat here", "sore throat"),
        ("a| (cough),| here", "cough"),
        ("the C|a(2|+) level", "Ca(2+)"),
        ("in |CD4+| cells", "CD4+"),
        ("of (|S)-keta|mine here", "(S)-ketamine"),
        ("a 𝛽-blo|ck|er", "blocker"),
        ("a |±| b", "±"),
    ],
)
def test_a_drag_snaps(dragged, expected):
    text = dragged.replace("|", "")
    start, end = snapped(Document(text), (dragged.index("|"), dragged.rindex("|") - 1))
    assert text[start:end] == expected


@pytest.mark.parametrize("sentence", ["Cold came at 2.5 h.", "It was e.g. cold there."])
def test_a_mentions_sentence(sentence):
    document = Document(f"One before. {sentence} One after.")
    start = document.text.lower().index("cold")
    first, last = sentence_around(Mention(document, ((start, start + 4),), "cold", ()))
    assert document.text[first:last] == sentence
