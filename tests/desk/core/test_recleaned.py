"""A citation that came in less clean is known again, and keeps its decisions."""

import pytest

from wsd_desk.desk.core.recleaned import KEPT
from wsd_desk.desk.importing import import_documents, import_text
from wsd_desk.formats.source import cited
from wsd_desk.records import AnnotatedDocument

RIS = (
    "TY  - JOUR\nTI  - Cold <i>stress</i>\nAB  - {}\nDO  - 10.1000/a\nC2  - 31000001\nDB  - Scopus\nER  - \n"
)


def hold(desk, *documents):
    import_documents(desk, map(AnnotatedDocument, documents), "earlier")


@pytest.mark.parametrize(
    ("held", "abstract"),
    [
        (cited("10.1000/a", "Cold stress", "Aim Rats shivered."), "<h4>Aim</h4>Rats shivered."),
        (cited("renamed-1", "Cold stress", "Rats shivered. © 2024 Press."), "Rats shivered. © 2024 Press."),
        (cited("0", "Cold stress", "[No abstract available]"), "[No abstract available]"),
        (cited("31000001", "Cold <i>stress</i>", "<p>Rats shivered.</p>"), "Rats shivered."),
        (cited("31000001", "Cold stress", "A{beta} rose."), "Abeta rose."),  # as BibTeX gives it
        (cited("10.1000/a", "", "Rats shivered."), "Rats shivered."),
    ],
)
def test_no_second_copy_is_added(desk, held, abstract):
    hold(desk, held)
    imported = import_text(desk, RIS.format(abstract))
    assert (imported.documents, imported.known_documents, imported.first) == (0, 1, held.hash)
    assert imported.report.counts[KEPT] == 1


@pytest.mark.parametrize("abstract", ["", "Mice shivered.", "Rats shivered. So did mice."])
def test_another_text_under_the_same_id_is_added(desk, abstract):
    hold(desk, cited("31000001", "Cold stress", abstract))
    assert import_text(desk, RIS.format("Rats shivered.")).documents == 1


def test_text_that_comes_with_annotations_stays_as_it_is(desk):
    hold(desk, cited("7", "A cold.", "It passed."))
    imported = import_text(
        desk, "7|t|A cold.\n7|a|It passed. © 2024 Press.\n7\t2\t6\tcold\tX\tD1\n", as_gold=True
    )
    assert (imported.documents, imported.decisions) == (1, 1)
    assert next(iter(desk.gold())).mention.document.text.endswith("© 2024 Press.")


def test_an_id_that_many_documents_share_is_counted_once(desk, monkeypatch):
    hold(desk, *(cited("same", f"Old {n}", "") for n in range(30)))
    asked, count = [], type(desk.project).count_with_id
    monkeypatch.setattr(
        type(desk.project), "count_with_id", lambda self, id_: asked.append(id_) or count(self, id_)
    )
    assert import_text(desk, "ID,Title\n" + "".join(f"same,New {n}\n" for n in range(30))).documents == 30
    assert asked.count("same") == 1
