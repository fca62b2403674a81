import gzip
import re
from collections import defaultdict
from itertools import islice

import pytest

from scripts.build_starter_vocabulary import build
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.formats import Report, read
from wsd_desk.linking.scope import TermFinder
from wsd_desk.paths import RESOURCES
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary import Vocabulary, starter
from wsd_desk.vocabulary.terms import term_of

SENSES = starter.senses()


def test_the_built_starter_matches_its_source(tmp_path):
    build(tmp_path / "built", SENSES, starter.attested_names(), starter.successors())
    assert Vocabulary(tmp_path / "built").info == open_vocabulary().info, "run build_starter_vocabulary.py"


def test_each_term_has_exactly_its_senses():
    terms = defaultdict(list)
    for sense in SENSES:
        for term in sense.terms:
            terms[term].append(sense.id)
    assert len(terms) >= 400
    built = open_vocabulary()
    assert {term: sorted(TermFinder(built).candidates(built.term(term))) for term in terms} == {
        term: sorted(senses) for term, senses in terms.items()
    }


def test_each_sense_is_complete():
    assert (
        len({sense.id for sense in SENSES}) == len({term_of(sense.name) for sense in SENSES}) == len(SENSES)
    )
    for sense in SENSES:
        assert re.fullmatch(rf"C\d{{7}}|MESH:{sense.mesh}|LOCAL:[a-z0-9-]+", sense.id)
        assert sense.types
        assert sense.gloss.endswith(".")


def test_context_concepts_are_found_and_linked():
    built = open_vocabulary()
    found = [match.term for match in built.find("Rhinoviruses cause the common cold, and a cold is mild.")]
    assert found == ["rhinovirus", "common cold", "cold"]
    (virus,), (cold,) = built.senses("rhinovirus"), built.senses("common cold")
    assert built.resolve("MESH:D012229") == (virus,) == (starter.current_id(built, "MESH:D012229"),)
    assert re.fullmatch(r"C\d{7}", virus)
    assert [kind.name for kind in built.concept(virus).types] == ["Virus"]
    assert virus in {relation.concept for relation in built.related(cold)}
    assert "PAR" in {relation.kind for relation in built.related(virus)}


def test_the_demo_is_marked_as_invented_and_has_much_to_decide():
    documents = [item.document for item in read(RESOURCES / "demo.xml", Report())]
    assert len(documents) >= 5
    for document in documents:
        assert document.id.startswith("demo-")
        assert "(invented)" in document.text[: document.title_end]
        assert len(TermFinder(open_vocabulary()).mentions(document)) >= 8


@pytest.fixture
def rrf(data):
    """Gives the rows of a table by CUI."""

    def rows(table):
        wanted, found = {sense.id for sense in SENSES}, defaultdict(list)
        with gzip.open(data / "open-rrf" / f"{table}.RRF.gz", "rt", encoding="utf-8") as lines:
            for line in lines:
                if line[:8] in wanted:
                    found[line[:8]].append(line.split("|"))
        return found

    return rows


def test_cuis_types_and_mesh_ids_agree_with_the_data(rrf):
    atoms, types = rrf("MRCONSO"), rrf("MRSTY")
    headings = {descriptor.id: descriptor.name for descriptor in starter.descriptors()}
    for sense in SENSES:
        if ":" not in sense.id:
            known = {term_of(row[14].lower()) for row in atoms[sense.id]}
            codes = {row[13] for row in atoms[sense.id] if row[11] == "MSH"}
            by_heading = sense.mesh in codes and headings[sense.mesh] == sense.name
            assert by_heading or term_of(sense.name.lower()) in known, sense
            assert not codes or sense.mesh in codes, sense
            assert not types[sense.id] or sense.types == [row[1] for row in types[sense.id]], sense


def test_no_gloss_copies_a_definition(rrf):
    def runs(text):
        return set(zip(*(words(text)[start:] for start in range(7)), strict=False))

    definitions = rrf("MRDEF")
    assert not [s.id for s in SENSES for row in definitions[s.id] if runs(s.gloss) & runs(row[5])]


def test_nine_in_ten_real_abstracts_get_a_highlight(data):
    sample = islice(read(data / "medline" / "sample03.xml.gz", Report()), 1500)
    highlighted = [bool(TermFinder(open_vocabulary()).mentions(item.document)) for item in sample]
    assert sum(highlighted) >= 0.9 * len(highlighted)
