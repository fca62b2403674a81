import pytest

from tests import world
from wsd_desk.desk.concepts import search_concepts


@pytest.mark.parametrize(
    "query", ["cold case", "case", "cold ca", "clod case", "cold", "an old cold case file"]
)
def test_a_projects_own_concept_is_found_as_the_vocabularys_are(desk, query):
    own = desk.define_concept("Cold Case")
    found = [concept.id for concept in search_concepts(desk, query)]
    assert own.id in found
    assert found[0] == own.id or "file" in query
    assert search_concepts(desk, own.id)[0] == own


def test_an_own_concept_that_matches_poorly_follows_the_vocabularys(desk):
    own = desk.define_concept("Cold Case")
    found = [concept.id for concept in search_concepts(desk, "common cold")]
    assert (found[0], found[-1]) == (world.COMMON_COLD, own.id)
