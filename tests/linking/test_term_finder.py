import pytest

from tests.vocabulary.making import DISEASE, PHENOMENON, built, entry
from wsd_desk.linking.scope import TermFinder
from wsd_desk.records import Document, Name
from wsd_desk.vocabulary import Highlights

DEFINING = (
    "PRs fell. The pregnancy rate (PR) after intrauterine insemination (IUI) is the PR of an IUI, in a cold."
)


@pytest.fixture(scope="module")
def vocabulary():
    return built(
        entry("chill", "Cold Temperature", "cold", types=[PHENOMENON]),
        entry("illness", "Common Cold", Name("cold", "B"), types=[DISEASE]),
        entry("pulse", "Pulse Rate", "PR", types=[PHENOMENON]),
        entry("pregnancy", Name("Pregnancy Rate", "B"), types=[DISEASE]),
        entry("cough", "Cough", types=[DISEASE]),
        entry("kinase", "Protein Kinase"),
        entry("study", "Study"),
        entry("potassium", "Potassium", "K"),
        entry("kelvin", "Kelvin", "K"),
        name="scope",
    )


@pytest.fixture
def find(vocabulary):
    def find(text, terms=(), **chosen):
        finder = TermFinder(vocabulary, Highlights.from_json(chosen), terms)
        return [(mention.text, *mention.candidates) for mention in finder.mentions(Document(text))]

    return find


COLD, PR = ("cold", "chill", "illness"), ("PR", "pulse", "pregnancy")
PRS = ("PRs", *PR[1:])


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, [COLD]),
        ({"every_concept": True}, [("study", "study"), COLD, ("cough", "cough"), ("common cold", "illness")]),
        ({"every_concept": True, "types": ["T070"]}, [COLD]),
        ({"every_concept": True, "sources": ["B"]}, [("cold", "illness")]),
        ({"wanted": ["Coughs", "runny nose", "cold"]}, [COLD, ("cough", "cough"), ("runny noses",)]),
        ({"wanted": ["cough", "cold", "runny nose"], "groups": ["Phenomena"]}, [COLD, ("runny noses",)]),
        ({"wanted": ["cough", "cold"], "ignored": ["Colds"]}, [("cough", "cough")]),
    ],
)
def test_scopes(find, chosen, expected):
    assert find("A study of cold, cough, runny noses and the common cold.", **chosen) == expected


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, [PRS, PR, ("IUI",), PR, ("IUI",), COLD]),
        ({"ignored": ["PR"]}, [("IUI",), ("IUI",), COLD]),
        ({"wanted": ["PR"]}, [PRS, PR, PR]),
        ({"groups": ["Disorders"]}, [PRS, PR, PR, COLD]),
        ({"sources": ["B"]}, [("PRs", "pregnancy"), ("PR", "pregnancy"), ("PR", "pregnancy")]),
    ],
)
def test_a_defined_short_form_is_a_mention_throughout_its_text(find, chosen, expected):
    assert find(DEFINING, **chosen) == expected


def test_a_short_form_is_no_mention_in_another_text_or_inside_a_name(find):
    assert find("The PR of an IUI.") == []
    assert find("Nuclear factor (NF)-κB, NF-κB and NF (Doe NF et al.).") == [("NF",)]


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("sniffle", "Sniffles, and a sniffle.", ["Sniffles", "sniffle"]),
        ("kinase", "A protein kinase.", ["kinase"]),
        ("cold", "A common cold, a cold.", ["cold"]),
        ("cold snap", "A cold snap; it is cold, snap it.", ["cold snap", "cold"]),
        ("lead to", "It leads to it.", ["leads to"]),
        ("it", "So it is.", ["it"]),
        ("K", "Low K, high k.", ["K"]),
        ("++", "Graded ++ here.", ["++"]),
        ("tumour type II", "TUMOR TYPE 2 IN MICE", ["TUMOR TYPE 2"]),
        ("cancer, lung", "Cancer, lung.", ["Cancer, lung"]),
        (" ".join(15 * ["very"]), " ".join(16 * ["very"]), [" ".join(15 * ["very"])]),
    ],
)
def test_any_string_can_be_added(find, term, text, expected):
    assert [written for written, *_ in find(text, [term])] == expected


def test_an_added_term_is_found_whatever_the_scope_unless_it_is_ignored(find):
    assert find("A cough, a cold.", ["cough"], types=["T070"], wanted=["cold"]) == [("cough", "cough"), COLD]
    assert find("A cough.", ["cough"], ignored=["cough"]) == []


def test_any_span_gets_the_mention_that_finding_would_give(vocabulary):
    finder = TermFinder(vocabulary, Highlights(every_concept=True))
    document = Document(f"COLD AND COUGH\nCommon-\ncold. {DEFINING}")
    found = finder.mentions(document)
    assert [mention.term for mention in found[:3]] == ["cold", "cough", "common cold"]
    assert finder.mentions_at(document, [mention.spans[0] for mention in found]) == found


def test_a_mention_from_elsewhere_is_admitted_by_the_narrowing(vocabulary):
    finder = TermFinder(
        vocabulary, Highlights(types=frozenset({"T047"}), ignored=frozenset({"cold"})), ["nose"]
    )
    mentions = finder.mentions_at(Document("cough cold study nose"), [(0, 5), (6, 10), (11, 16), (17, 21)])
    assert [mention.text for mention in mentions if finder.admits(mention)] == ["cough", "nose"]
