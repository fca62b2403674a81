import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vocabulary.making import built, entry
from wsd_desk.vocabulary import Vocabulary, finder

NAMES = [
    "Cold", "Common Cold", "Cold Sore", "AS", "As", "CA", "Ca", "ICU", "AIDS", "Aid", "Culture", "Mouse", "Virus",
    "Protein A", "IL-2", "E. coli", "Cancer, Lung", "β-Blocker", "Ménière", "Other", "12", "In 2", "K", "FEVER",
    "HYPERTENSION", "Down Syndrome", "The Virus",
]  # fmt: skip


@pytest.fixture(scope="module")
def vocabulary():
    return built(*(entry(name, name) for name in NAMES), name="finding")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The common cold is not cold.", ["Common Cold", "Cold"]),
        ("a common cold sore", ["Common Cold"]),
        ("It is common. Cold is not.", ["Cold"]),
        ("scold colder cold-induced", ["Cold"]),
        (
            "Cultures, mice, viruses, ICUs and common colds",
            ["Culture", "Mouse", "Virus", "ICU", "Common Cold"],
        ),
        ("as As AS", ["AS"]),
        ("ca Ca CA", ["Ca", "CA"]),
        ("AIDS and an aid", ["AIDS", "Aid"]),
        ("other 12 in 2 K", []),
        ("Protein A makes this protein a marker", ["Protein A"]),
        ("IL-2, il 2 and E. coli", ["IL-2", "IL-2", "E. coli"]),
        ("breast cancer, lung disease", []),
        ("𝛽 blockers for Me\u0301nie\u0300re", ["β-Blocker", "Ménière"]),
        ("hypertension in Down syndrome", ["HYPERTENSION", "Down Syndrome"]),
        ("common\u00a0cold, common\r\ncold", ["Common Cold", "Common Cold"]),
        ("COLD AND CULTURE IN THE MOUSE", ["Cold", "Culture", "Mouse"]),
        ("the COLD trial", []),
        ("The virus", ["Virus"]),
        ("beta-blocker", ["β-Blocker"]),
        ("", []),
    ],
)
def test_what_is_found(vocabulary, text, expected):
    assert [concept for match in vocabulary.find(text) for concept in match.concepts] == expected


def test_offsets_count_code_points(vocabulary):
    text = "𝛽 😀 e\u0301\r\nColds"
    (match,) = vocabulary.find(text)
    assert (text[match.start : match.end], match.term) == ("Colds", "cold")


def test_a_name_is_found_across_the_windows_of_a_long_text(vocabulary):
    text = "x " * (finder._WINDOW - 1) + "common cold then cold"
    assert [match.term for match in vocabulary.find(text)] == ["common cold", "cold"]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Studies", "study"), ("diabetes", "diabetes"), ("diagnoses", "diagnosis"), ("doses", "dose"),
        ("rashes", "rash"), ("headaches", "headache"), ("causes", "cause"), ("status", "status"),
        ("larvae", "larva"), ("CAs", "CA"), ("MS", "MS"), ("ms", "ms"), ("Blood-Pressures", "blood pressure"),
    ],
)  # fmt: skip
def test_terms_are_singular_real_words(text, term):
    assert Vocabulary.term(text) == term


@given(st.lists(st.sampled_from(NAMES) | st.text(max_size=6), max_size=12))
def test_matches_are_in_order_and_agree_with_looking_their_term_up(vocabulary, pieces):
    text, end = " ".join(pieces), 0
    for match in vocabulary.find(text):
        assert end <= match.start < match.end <= len(text)
        assert vocabulary.senses(match.term) == match.concepts
        end = match.end
