"""The quick ways of splitting names give what the general one does."""

from hypothesis import given
from hypothesis import strategies as st

from wsd_desk.text.readings import name_words
from wsd_desk.text.tokens import words, words_of_each

PIECES = ["type", "II", "s", "CD4", "Crohn", "é", " ", "-", ", ", "+", "'", "\t", "-\n", "\u00ad"]
NAMES = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(st.lists(NAMES, max_size=4))
def test_names_are_split_together_as_each_is_alone(names):
    assert list(words_of_each(names)) == list(map(words, names))


@given(NAMES)
def test_a_plain_name_has_the_words_that_it_has_before_a_space(name):
    assert name_words(name) == name_words(f"{name} ")
