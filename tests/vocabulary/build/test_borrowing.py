"""The starter's terms in other vocabularies, and combining vocabularies."""

from dataclasses import replace

import pytest

from tests.vocabulary.making import atom, built, entry, path_of, read, release, row
from wsd_desk.desk.vocabularies import combine_vocabularies, open_vocabulary
from wsd_desk.progress import silent
from wsd_desk.records import Name, Relation
from wsd_desk.vocabulary import About, Vocabulary
from wsd_desk.vocabulary.build.borrowing import borrow
from wsd_desk.vocabulary.build.builder import building


@pytest.fixture
def starter():
    def sense(id_, name, term, **more):
        return entry(id_, name, Name(term, "STARTER"), **more)

    return built(
        sense("X1", "Sclerosis", "MS"),
        sense("X2", "Spectrometry", "MS", codes=["MESH:D2"]),
        sense("LOCAL:ms", "Manuscript", "MS"),
        sense("X3", "Plumbum", "lead"),
        sense("LOCAL:wire", "Wire", "lead", RO="X3"),
        sense("X4", "Calcium", "CA"),
        sense("X5", "Cancer", "CA"),
        name="lender",
    )


def with_starter(starter, *entries):
    with building(path_of("made"), silent) as builder:
        builder.add_entries(entries)
        builder.finish(About("made"), borrowed=borrow(builder, starter))
    return Vocabulary(path_of("made"))


def test_terms_become_marked_names_of_the_concepts_it_has_by_id_or_code(starter):
    vocabulary = with_starter(starter, entry("X1", "Own one"), entry("MESH:D2", "Own two"))
    assert vocabulary.senses("MS") == ("MESH:D2", "X1")
    assert vocabulary.concept("X1").names == (Name("Own one", "SRC"), Name("MS", "STARTER"))
    assert (vocabulary.senses("lead"), vocabulary.info.borrowed) == ((), 0)


def test_a_term_is_never_left_looking_unambiguous(starter):
    vocabulary = with_starter(starter, entry("X3", "Metal"), entry("Y1", "CA"))
    assert vocabulary.senses("lead") == ("LOCAL:wire", "X3")
    assert vocabulary.senses("CA") == ("X4", "X5", "Y1")
    assert vocabulary.related("X3") == [Relation("RO", "LOCAL:wire")]
    assert (vocabulary.info.concepts, vocabulary.info.borrowed) == (2, 3)


def test_a_local_sense_is_recognised_by_its_name(starter):
    vocabulary = with_starter(starter, entry("X3", "Metal"), entry("Y1", "Wires"))
    assert vocabulary.senses("lead") == ("X3", "Y1")


def test_a_general_vocabulary_keeps_every_sense(starter):
    vocabulary = with_starter(starter, *(entry(f"X{n}", f"Own {n}") for n in range(1, 6)))
    assert vocabulary.senses("MS") == ("LOCAL:ms", "X1", "X2")


@pytest.mark.parametrize(
    ("own", "senses"),
    [
        (entry("C9900009", "Neoplasms", codes=["MESH:D1"]), ("C9900001", "C9900002")),
        (entry("C9900009", "Cancer"), ("C9900001", "C9900002")),
        (entry("MESH:D1", "Neoplasms"), ("C9900002", "MESH:D1")),
    ],
)
def test_a_cui_is_lent_as_it_is_unless_the_vocabulary_has_none(own, senses):
    cancer = entry("C9900001", "Cancer", Name("CA", "STARTER"), codes=["MESH:D1"])
    lender = built(
        replace(cancer, minor_codes=("MESH:D1",)),
        entry("C9900002", "Calcium", Name("CA", "STARTER")),
        entry("C9900009", "Neoplasms", codes=["MESH:D1"]),
        name="lender",
    )
    vocabulary = with_starter(lender, own, entry("C9900002", "Calcium"))
    assert vocabulary.senses("CA") == senses


def test_combining_merges_on_cui_and_through_codes():
    built(entry("C9900001", "First name", codes=["MESH:D1"]), entry("C9900002", "Lone"), name="a")
    built(
        entry("MESH:D1", "Heading", source="B", PAR="NCIT:C9900002"),
        entry("C9900001", "Second name", source="B", definition="Defined."),
        entry("NCIT:C9900002", "Looks like a CUI", source="B"),
        name="b",
    )
    assert combine_vocabularies(["a", "b"], "both").info.concepts == 3
    both = open_vocabulary("both")
    merged = both.concept("C9900001")
    assert (merged.name, len(merged.names), len(merged.definitions)) == ("First name", 3, 1)
    assert both.related("C9900001") == [Relation("PAR", "NCIT:C9900002")]
    assert both.concept("C9900002").name == "Lone"


def test_combining_keeps_main_codes_and_mergers_and_borrows_anew(starter, tmp_path):
    atoms = [
        atom(cui, f"Name {cui}", SAB="MSH", CODE="D9", TTY=kind) for cui, kind in (("X6", "MH"), ("X7", "ET"))
    ]
    read(release(tmp_path, MRCONSO=atoms, MRCUI=[row("MRCUI", CUI1="X8", REL="SY", CUI2="X7")]), "a")
    with_starter(starter, entry("X3", "Name X3"))
    combine_vocabularies(["a", "made"], "both")
    both = open_vocabulary("both")
    assert (both.resolve("MESH:D9"), both.resolve("X8"), "LOCAL:wire" in both) == (("X6",), ("X7",), False)
