"""The scope, a new project, proposals, reference gold and a silver corpus, through their dialogs."""

import json
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.backgrounds import build_background
from wsd_desk.desk.curating.starting import background_for
from wsd_desk.desk.highlights import add_term, added_terms
from wsd_desk.desk.importing import import_files
from wsd_desk.gui.dialogs import importing
from wsd_desk.gui.dialogs.annotating import AnnotateDialog
from wsd_desk.gui.dialogs.new_project import NewProjectDialog
from wsd_desk.gui.dialogs.references import ReferencesDialog
from wsd_desk.gui.dialogs.scope import ScopeDialog
from wsd_desk.gui.window import Window

LEFT = Qt.MouseButton.LeftButton
TAGGED = f"9|t|A valve and a cough.\n9|a|None.\n9\t2\t7\tvalve\tPart\t{world.VALVE}\n"


@pytest.fixture
def shown(session, qtbot, settle):
    def show(kind):
        dialog = kind(session)
        dialog.open()
        qtbot.waitUntil(dialog.isActiveWindow)
        settle()
        return dialog

    return show


@pytest.fixture
def submit(settle):
    return lambda dialog: (QTest.mouseClick(dialog.ok, LEFT), settle(), settle())


def test_every_concept_is_chosen_from_the_header_which_then_shows_it(window, in_dialog, settle):
    assert "ambiguous terms" in window.top.scope.text()
    in_dialog(lambda dialog: (dialog.scope.every.click(), dialog.accept()))
    QTest.mouseClick(window.top.scope, LEFT)
    settle()
    assert "every concept" in window.top.scope.text()
    assert "cough" in [mark.mention.text for mark in window.annotate.text.marks]


def test_a_wanted_term_that_matches_nothing_says_so(window, shown, submit):
    dialog = shown(ScopeDialog)
    dialog.scope.listed.click()
    submit(dialog)
    assert dialog.isVisible() and "empty" in dialog.problem.text()
    dialog.scope.wanted.setPlainText("cough\nzorb")
    submit(dialog)
    assert "“zorb”" in window.bottom.hints.remark and "⚠" in window.top.scope.text()
    assert shown(ScopeDialog).unmatched.text() == "Nothing in the project's documents matches “zorb”."


def test_removing_an_added_term_is_one_undo_with_the_rest(session, shown, submit):
    desk = session.desk
    for term in ("sore throat", "virus"):
        add_term(desk, term)
    dialog = shown(ScopeDialog)
    dialog.added.setCurrentRow(0)
    QTest.mouseClick(dialog.remove, LEFT)
    dialog.scope.every.click()
    submit(dialog)
    assert (added_terms(desk), desk.settings.highlights.every_concept) == (["virus"], True)
    desk.undo()
    assert (len(added_terms(desk)), desk.settings.highlights.every_concept) == (2, False)


def test_a_new_project_is_set_up_on_one_page_and_replaces_no_file(session, shown, submit, tmp_path):
    build_background([world.write_pubmed_xml(tmp_path / "few.xml", 90)], "its own", vocabulary="world")
    dialog, offered = shown(NewProjectDialog), []
    for name in ("starter", "world"):
        dialog.vocabulary.setCurrentIndex(dialog.vocabulary.findData(name))
        offered.append(dialog.background.currentData())
    assert offered == ["starter", "its own"]
    QTest.keyClicks(dialog.scope.wanted, "Colds")
    dialog.path.setText(str(session.desk.path.with_suffix("")))
    submit(dialog)
    assert "already exists" in dialog.problem.text()
    dialog.path.setText(str(tmp_path / "new"))
    submit(dialog)
    (desk,) = (each.session.desk for each in Window.open_windows)
    assert (desk.path.name, desk.settings.background, desk.settings.highlights.wanted) == (
        "new.wsd",
        "its own",
        {"cold"},
    )


def test_proposals_get_a_column_and_a_sign_in_the_text_and_are_no_gold(window, in_dialog, settle, tmp_path):
    (path := tmp_path / "tagged.pubtator").write_text(TAGGED.replace(world.VALVE, world.BONE))
    in_dialog(lambda dialog: (dialog.proposals.click(), dialog.system.setText("tagger"), dialog.accept()))
    importing.import_files(window.session, [path])
    settle()
    settle()
    view = window.annotate
    assert [each.label[0] for each in view.text.placed()] == ["◆"]
    assert [(each.concept.name, each.origin) for each in view.senses[:2]] == [
        ("Valve", "exact name"),
        ("Bone", "proposal"),
    ]
    assert view.grid.columns[-1] == "predictions:system=tagger"
    assert not list(window.session.desk.gold())


def test_a_taggers_table_is_laid_over_the_projects_documents(
    window, in_dialog, settle, tmp_path, monkeypatch
):
    (path := tmp_path / "tagger.csv").write_text(f"document,start,end,concept\n101,34,39,{world.COUGH}\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    in_dialog(lambda dialog: dialog.accept())
    window.menus.named("Import Proposals…").trigger()
    settle()
    assert [mark.mention.text for mark in window.annotate.text.marks if mark.proposed] == ["cough"]


def test_reference_projects_are_added_and_removed(session, shown, submit, tmp_path, monkeypatch):
    other = tmp_path / "other.wsd"
    with Desk.create(other, vocabulary="world", background="world") as desk:
        import_files(desk, [world.write_msh_wsd(tmp_path / "gold", 1)], as_gold=True)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(other)], ""))
    dialog = shown(ReferencesDialog)
    for _ in range(2):
        QTest.mouseClick(dialog.more, LEFT)
    submit(dialog)
    assert session.desk.references.files == [other]
    dialog = shown(ReferencesDialog)
    dialog.projects.setCurrentRow(0)
    QTest.mouseClick(dialog.remove, LEFT)
    submit(dialog)
    assert session.desk.references.files == []


def test_files_are_annotated_into_a_silver_corpus(session, shown, submit, messages, tmp_path):
    dialog, label = shown(AnnotateDialog), session.desk.undo_label()
    dialog.format.setCurrentIndex(dialog.format.findData("jsonl"))
    dialog.source.setText(str(tmp_path / "new.pubtator"))
    submit(dialog)
    assert "new.pubtator" in dialog.problem.text()
    (tmp_path / "new.pubtator").write_text(TAGGED)
    dialog.keep_spans.click()
    submit(dialog)
    (mention,) = json.loads((tmp_path / "project-silver.jsonl").read_text())["mentions"]
    assert (mention["concepts"], session.desk.undo_label()) == ([world.VALVE], label)
    assert "project-silver" in messages[-1]


def test_a_proposed_id_that_the_vocabulary_lacks_is_shown_by_that_id(window, settle, tmp_path):
    (path := tmp_path / "tagged.pubtator").write_text(TAGGED.replace(world.VALVE, "MESH:X1"))
    imported = import_files(window.session.desk, [path], as_proposals=True, system="tagger")
    settle()
    window.show_document(imported.first)
    proposed = [(s.concept.name, s.gloss) for s in window.annotate.senses if "proposal" in s.origin]
    assert proposed == [("MESH:X1", "Not in the vocabulary")]


def test_a_background_built_here_is_offered_before_the_starters():
    def built(vocabulary, citations):
        return SimpleNamespace(vocabulary=vocabulary, citations=citations)

    starter = {"starter": built("open", 500)}
    assert background_for("open", starter | {"mine": built("open", 100)}) == "mine"
    assert background_for("umls", starter | {"mine": built("open", 500)}) == "mine"
    assert background_for("umls", starter | {"mine": built("open", 100)}) == "starter"


def test_a_crowded_header_names_the_scope_in_whole_words(window, settle):
    add_term(window.session.desk, "sore throat")
    settle()
    captions = set()
    for width in range(800, 1700, 50):
        window.resize(width, 768)
        settle()
        captions.add(window.top.scope.text())
    assert captions == {"Scope", "Scope: ambiguous terms…", "Scope: ambiguous terms and 1 added term"}
