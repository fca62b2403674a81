"""Where words stand in a passage, and which of them count as being beside a term."""

import pytest

from wsd_desk.methods.fused.lexicon import phrase
from wsd_desk.methods.fused.passages import Passage


@pytest.fixture
def read(knowledge):
    return lambda text, first=0, last=700: Passage(knowledge.background, text, first, last)


def test_a_run_of_stems_is_found_as_whole_words_even_where_it_overlaps_itself(read):
    passage = read("Cells, T cell cell cellars: the cell's cell")
    assert passage.places(phrase(["cell"])) == [(0, 1), (2, 3), (3, 4), (6, 7), (8, 9)]
    assert read("cold cold cold").places(phrase(["cold", "cold"])) == [(0, 2), (1, 3)]
    assert passage.places(phrase(["ell"])) == read("…").places(phrase([""])) == []


def test_a_ligature_that_folds_into_several_words_shifts_no_place(read):
    passage = read("A \ufdfa cold")
    assert [passage.span(place) for place in passage.places(phrase(["cold"]))] == [(4, 8)]


@pytest.mark.parametrize(
    ("between", "is_cut"),
    [(", ", True), (".\n", True), ("\n \n", True), (",", False), ("\n", False), (" - ", False)],
)
def test_marks_cut_off_the_words_around_a_place(read, between, is_cut):
    passage = read(f"k l m n{between}o cold p{between}q r x y")
    expected = (["o"], ["p"]) if is_cut else (["m", "n", "o"], ["p", "q", "r"])
    assert passage.around((5, 6)) == expected


def test_a_part_of_a_document_counts_its_own_words(read):
    passage = read("k l. M colds n, o p", 2, 6)
    assert passage.places(phrase(["cold"])) == [(1, 2)]
    assert (passage.span((1, 2)), passage.word(1), passage.is_plural((1, 2))) == ((7, 12), "colds", True)
    assert (passage.around((1, 2)), passage.sentence((1, 2))) == ((["m"], ["n"]), (0, 4))


def test_content_words_include_those_that_the_background_lacks(read):
    assert read("The zorbex of 90210 murmur whereas").positions.tolist() == [1, 4]
