import gzip
import re
from collections import defaultdict
from itertools import islice

import pytest

from scripts.build_starter_vocabulary import build, identified
from scripts.starter_names import annotated_names, medmentions, rrf_rows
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
    assert all(2 <= len(senses) <= 9 for senses in terms.values())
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


def test_an_earlier_id_resolves_to_its_successor():
    built = open_vocabulary()
    assert starter.current_id(built, "LOCAL:hazard-ratio") == "C2985465"
    assert starter.current_id(built, "LOCAL:1f2e3d4c") == "LOCAL:1f2e3d4c"
    for old, new in starter.successors().items():
        assert (old in built, built.resolve(old)) == (False, (new,))


def test_a_withdrawn_sense_is_still_a_concept_but_no_candidate():
    built = open_vocabulary()
    assert built.name("LOCAL:lung-lobe") == "Lung Lobe"
    assert "LOCAL:lung-lobe" not in built.senses("lobe")


def test_a_name_that_mesh_lists_under_a_broader_heading_keeps_the_code():
    built = open_vocabulary()
    (cancer,), (neoplasms,) = built.senses("breast cancer"), built.senses("breast neoplasms")
    assert cancer != neoplasms
    assert built.concept(cancer).codes == built.concept(neoplasms).codes == ("MESH:D001943",)
    assert built.resolve("MESH:D001943") == (neoplasms,)


def test_usage_is_of_word_senses_and_follows_an_earlier_id():
    assert "_ to" in starter.usage("LOCAL:lead-to-result-in").collocations
    assert starter.usage("C9900001") == ((), ())
    of_words = [sense for sense in SENSES if any(term.islower() for term in sense.terms)]
    collocations = [starter.usage(sense.id).collocations for sense in of_words]
    assert sum(map(bool, collocations)) >= 0.98 * len(of_words)
    assert all(one.split().count("_") == 1 for each in collocations for one in each)


def test_a_phrase_that_annotators_gave_a_broader_concept_is_no_name(tmp_path):
    marks = [
        ("tidal flat", "C9900001"),
        ("odd resin", "C9900002"),  # unlike strings show a fall-back
        ("blue dye", "C9900002"),
        ("cold snap", "C9900003"),  # it would hide "cold"
        ("tiny germ", "C0035473"),  # once is too few for a concept that has its names
    ]
    lines = [
        f"{n}|t|{text}\n{n}|a|\n{n}\t0\t{len(text)}\t{text}\tT082\t{cui}\n\n"
        for n, (text, cui) in enumerate(marks, 1)
    ]
    (path := tmp_path / "marks.pubtator").write_text("".join(lines))
    assert list(annotated_names(read(path, Report()), SENSES)) == [
        ("C9900001", "tidal flat", starter.MEDMENTIONS_SOURCE, ["T082"])
    ]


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


def test_cuis_types_and_mesh_ids_agree_with_the_data(data, rrf):
    atoms, types = rrf("MRCONSO"), rrf("MRSTY")
    headings = {descriptor.id: descriptor.name for descriptor in starter.descriptors()}
    labels = (s for item in medmentions(data) for answer in item.answers for s in answer.decision.sources)
    annotated = {label.identifier: label.entity_type for label in labels}
    for sense in (sense for sense in SENSES if ":" not in sense.id):
        assert sense.id in atoms or sense.id in annotated, sense
        if sense.id in atoms:
            known = {term_of(row[14].lower()) for row in atoms[sense.id]}
            codes = {row[13] for row in atoms[sense.id] if row[11] == "MSH"}
            by_heading = sense.mesh in codes and headings[sense.mesh] == sense.name
            assert by_heading or term_of(sense.name.lower()) in known, sense
            assert not codes or sense.mesh in codes, sense
        if sense.id in types:
            assert sense.types == [row[1] for row in types[sense.id]], sense
        elif sense.id not in atoms and annotated[sense.id] != "UnknownType":
            assert sense.types == [annotated[sense.id]], sense


def test_the_descriptors_ids_and_the_attested_names_are_the_datas(data):
    assert list(identified(starter.descriptors(), data)) == starter.descriptors()
    marks = (answer for item in medmentions(data) for answer in item.answers)
    written = {(answer.decision.concepts, answer.mention.text) for answer in marks}
    given = {(concepts, term_of(re.sub(r"\s*-\s*", "-", text))) for concepts, text in written}
    in_rrf = {row[0] for row in rrf_rows(data, "MRCONSO")}
    for name in starter.attested_names():
        is_annotated = name.source == starter.MEDMENTIONS_SOURCE
        assert ((name.id,), term_of(name.text)) in given if is_annotated else name.id in in_rrf, name


def test_no_gloss_copies_a_definition(rrf):
    def runs(text):
        return set(zip(*(words(text)[start:] for start in range(7)), strict=False))

    definitions = rrf("MRDEF")
    assert not [s.id for s in SENSES for row in definitions[s.id] if runs(s.gloss) & runs(row[5])]


def test_nine_in_ten_real_abstracts_get_a_highlight(data):
    sample = islice(read(data / "medline" / "sample03.xml.gz", Report()), 1500)
    highlighted = [bool(TermFinder(open_vocabulary()).mentions(item.document)) for item in sample]
    assert sum(highlighted) >= 0.9 * len(highlighted)
