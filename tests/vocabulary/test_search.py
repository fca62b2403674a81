import pytest

from tests.vocabulary.making import built, entry


@pytest.fixture(scope="module")
def vocabulary():
    return built(
        entry("X1", "Obstructive Lung Disease", "COLD"),
        entry("X2", "Low Temperature", "Cold"),
        entry("X3", "Cold"),
        entry("X4", "Common Cold", codes=["MESH:D000001"]),
        entry("X5", "Cold Agglutinin Disease"),
        entry("X6", "Interleukin-2", "IL-2"),
        entry("X7", "Interleukin-23", "IL-23"),
        entry("X8", "Untranslated Region", "5'-UTR"),
        entry("X9", "NOT gene"),
        entry("X10", "Commotio"),
        entry("X11", "Viral Infection"),
        entry("X12", "Skin Infection"),
        entry("X13", "Infection"),
        *(entry(f"Y{n}", f"Disease of the cold kind number {n}") for n in range(600)),
        name="searching",
    )


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("cold", ["X3", "X2", "X1", "X4", "X5"]),
        ("COLD", ["X1", "X3", "X2"]),
        ("cold common", ["X4"]),
        ("common colds", ["X4"]),
        ("disease cold agg", ["X5"]),
        ("cold aglutinin", ["X5"]),
        ("comomn cold", ["X4"]),
        ("common clod", ["X4"]),
        ("the common cold in winter", ["X4"]),
        ("severe obstructive disease", ["X1"]),
        ("untranslted reg", ["X8"]),
        ("infection vi", ["X11"]),
        ("infection s", ["X12"]),
        ("commo", ["X10", "X4"]),
        ("commot", ["X10", "X4"]),
        ("IL-2", ["X6", "X7"]),
        ("5'-UTR", ["X8"]),
        ("NOT", ["X9"]),
        ("x4", ["X4"]),
        ("MESH:D000001", ["X4"]),
        ("d000001", ["X4"]),
    ],
)
def test_the_best_come_first(vocabulary, query, first):
    assert [concept.id for concept in vocabulary.search(query)][: len(first)] == first


@pytest.mark.parametrize("query", ["", "  ", '"', "*", "(", "zzzzzz", "\udc80", "q" * 10_000])
def test_a_query_that_matches_nothing_is_no_error(vocabulary, query):
    assert vocabulary.search(query) == []


def test_a_possessive_is_no_unfinished_word(vocabulary):
    assert [concept.id for concept in vocabulary.search("commotio's")] == ["X10", "X4"]


def test_the_limit_holds(vocabulary):
    assert [len(vocabulary.search("d", limit)) for limit in (3, 500)] == [3, 500]
