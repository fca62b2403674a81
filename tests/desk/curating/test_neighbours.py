import pytest

from wsd_desk.desk.curating.neighbours import Arrangement, neighbours_of
from wsd_desk.records import Document, Mention


@pytest.mark.parametrize(
    ("text", "left", "right", "kept"),
    [
        ("The control Group was small.", "the", "group", True),
        ("The control groups were small.", "", "group", False),
        ("The control groups were small.", "", "GROUP*", True),
        ("In a case-control study.", "case", "", True),
        ("In a case - control study.", "a case", "study .", True),
        ("In a case-control study.", "case a", "", False),
        ("Mice (control) died.", "(", ")", True),
        ("Mice (control) died.", "", "died", False),
        ("Poor control* here.", "", "*", True),
        ("Poor control here.", "", "*", False),
        ("control", "the", "", False),
        ("Die Straße control", "STRASSE", "", True),
    ],
)
def test_a_filter_matches_whole_words_and_signs_without_case(text, left, right, kept):
    start = text.index("control")
    mention = Mention(Document(text, "1"), ((start, start + 7),), "control", ())
    assert Arrangement(None, left, right).keeps(neighbours_of(mention)) == kept
