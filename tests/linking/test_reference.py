"""Reference gold keeps counts by document, and no sentences."""

import numpy as np

from scripts.build_reference import medmentions
from tests.methods.made import mention
from wsd_desk.linking.reference import Reference, fingerprint, form_of, neighbours, shipped_reference
from wsd_desk.records import Document, GoldDocument, Label, Mention


def gold(text, pmid, concept, written="cold"):
    start = text.index(written)
    found = Mention(Document(text, pmid), ((start, start + len(written)),), "any string", ())
    return GoldDocument(found.document, (Label(found, (concept,)),))


DOCUMENTS = (
    gold("A cold, dry wind.", "1", "A"),
    gold("Colds spread.", "2", "B", "Colds"),
    gold("So cold.", "x", "A"),
)


def test_it_is_saved_and_read_by_normalised_term(tmp_path):
    Reference.of(DOCUMENTS, "theirs").save(tmp_path / "reference.npz")
    reference = Reference.load(tmp_path / "reference.npz", "theirs")
    assert [use[:2] for use in reference.uses("cold")] == [
        ("1", "A"),
        ("2", "B"),
        (fingerprint("So cold."), "A"),
    ]
    assert (len(reference), reference.uses("wind"), list(reference.documents_with("B"))) == (3, [], ["2"])
    assert (
        reference.state
        == Reference.of(DOCUMENTS, "again").state
        != Reference.of(DOCUMENTS[1:], "theirs").state
    )


def test_a_document_is_left_out_by_its_pmid_or_by_its_words():
    reference = Reference.of(DOCUMENTS, "theirs")
    rest = reference.without({"2", "99"}, {fingerprint("a cold - dry wind")})
    assert (rest.left_out, len(rest), rest.documents_with("B")) == ({"1", "2"}, 1, {})
    assert [use.concept for use in rest.uses("cold")] == ["A"]
    assert "1" in reference.keys_of(Document("A cold dry wind", "pasted"))


def test_gold_without_concepts_makes_an_empty_reference():
    reference = Reference.of([GoldDocument(Document("Nothing."))], "empty")
    assert (len(reference), reference.uses("cold"), reference.documents_with("A")) == (0, [], {})


def test_a_form_is_the_long_form_or_else_the_inflection_and_capitals():
    def form(text, written):
        return form_of(mention(text, (), written))

    assert form("Cold air.", "Cold") == form("The cold.", "cold")
    assert len({form(text, text) for text in ("cold", "colds", "COLD")}) == 3
    assert (
        form("Mitral stenosis (MS).", "MS") == form("In mitral stenoses (MS).", "MS") != form("In MS.", "MS")
    )


def test_neighbours_pass_over_hyphens_and_tell_no_numbers_apart():
    assert (
        neighbours("a 12-lead ECG", 5, 9)
        == neighbours("3 - lead ecg.", 4, 8)
        != neighbours("may lead ECG", 4, 8)
    )
    assert neighbours("lead", 0, 4)[0] != neighbours("(lead", 1, 5)[0]


def test_the_shipped_reference_knows_the_annotators_habits():
    concepts = [use.concept for use in shipped_reference().uses("patient")]
    assert (len(shipped_reference()), max(set(concepts), key=concepts.count)) == (878, "C0030705")


def test_the_shipped_reference_is_what_its_script_builds(data):
    built, shipped = medmentions(data).labels, shipped_reference().labels
    assert np.array_equal(built.terms, shipped.terms)
    assert np.array_equal(built.uses[:, :2], shipped.uses[:, :2])
