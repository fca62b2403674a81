"""One table holds everything that the window can do. It feeds the menus, the keys, the hints and the help."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pkgutil import resolve_name

from PySide6.QtGui import QKeySequence

from wsd_desk.desk import queues
from wsd_desk.desk.curating.neighbours import Side
from wsd_desk.desk.projects import demo
from wsd_desk.gui.annotate import confirming, editing
from wsd_desk.gui.keys import IS_MAC, with_twins
from wsd_desk.gui.shell import help as help_
from wsd_desk.gui.shell import opening, options, projects
from wsd_desk.gui.shell.frame import VIEWS, Frame
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.gui.widgets.painting import OUTCOME_KEYS
from wsd_desk.records import Decision, Outcome

Run = Callable[[Frame], object]
Standard = QKeySequence.StandardKey
Key = str | Standard

ANNOTATE, TERM, REVIEW, GOLD = ("Annotate",), ("Term",), ("Review",), ("Gold",)
BOTH = ANNOTATE + TERM
ANSWERING, READING = BOTH + REVIEW, ANNOTATE + REVIEW
MENTION, SENSE, TEXT = ("mention",), ("sense",), ("text",)


@dataclass(frozen=True)
class Action:
    """An action is a row of the table. With no `run`, it only tells the help of keys that a view reads itself."""

    title: str
    run: Run | None
    keys: Key | tuple[Key, ...] = ()
    views: tuple[str, ...] = ()
    """One of these views must have the keyboard. With none, the action works everywhere."""
    hint: str = ""
    """This is its word in the bar of keys at the bottom."""
    submenu: str = ""
    checked: Callable[[Frame], bool] | None = None
    detail: Callable[[Frame], str | None] | None = None
    """This gives words to follow the title in the menu."""
    repeats: bool = False
    """If this is true, holding the key down repeats the action."""
    context: tuple[str, ...] = ()
    """It is in the context menu of these: a `mention`, a `sense`, or the `text` between mentions."""
    button: tuple[str, str] | None = None
    """This names the `CommandRow` that has a button for it, and the button."""
    for_lead: bool = False
    """If this is true, it is greyed out in a curator's part."""

    def works_in(self, view: str) -> bool:
        return not self.views or view in self.views

    def sequences(self) -> list[QKeySequence]:
        """List the action's keys on this platform."""
        keys = self.keys if isinstance(self.keys, tuple) else (self.keys,)
        found = (QKeySequence.keyBindings(k) if isinstance(k, Standard) else [QKeySequence(k)] for k in keys)
        return with_twins([key for bindings in found for key in bindings])

    def key_text(self) -> str:
        if self.run is None:
            return str(self.keys)
        texts = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in self.sequences())
        return next(texts, "").replace("Return", "Enter")


@dataclass(frozen=True)
class Lazy:
    """This gives the session to a `module:name` of `dialogs`, a dialog or a function, and imports it only then."""

    name: str
    adds_documents: bool = False

    def load(self) -> Callable[..., object]:
        return resolve_name(f"wsd_desk.gui.dialogs.{self.name}")

    def __call__(self, frame: Frame) -> None:
        if target := opening.for_documents(frame) if self.adds_documents else frame:
            made = self.load()(target.session)
            if isinstance(made, Dialog):
                made.ask()


def _outcome(title: str, outcome: Outcome, word: str = "") -> Action:
    return Action(
        title,
        lambda w: w.deciding.answer(Decision(outcome)),
        OUTCOME_KEYS[outcome],
        ANSWERING,
        word.lower(),
        context=MENTION,
        button=("mention", word) if word else None,
    )


def _digit(key: str) -> Action:
    return Action(
        f"Sense {key}",
        lambda w: w.deciding.choose_key(key),
        key,
        ANSWERING,
        submenu="Choose",
        detail=lambda w: next((f"· {s.concept.name}" for s in w.deciding.senses if s.key == key), ""),
    )


def _move_group(key: str) -> Action:
    return replace(
        _digit(key),
        title=f"To Sense {key}",
        run=lambda w: w.terms.move_group(key),
        keys=f"Alt+{key}",
        views=TERM,
        submenu="Move the Group",
    )


def _sort_lines(side: Side, key: str) -> Action:
    return Action(
        f"Sort by the Word to the {side.capitalize()}",
        lambda w: w.terms.arranging.switch_sort(side),
        key,
        TERM,
        checked=lambda w: w.terms.arranging.arrangement.sort == side,
    )


def _filter_lines(side: Side, key: str) -> Action:
    return Action(
        f"Only Lines with This Word to the {side.capitalize()}",
        lambda w: w.terms.filter_like_line(side),
        key,
        TERM,
        checked=lambda w: bool(w.terms.arranging.arrangement.wanted(side)),
        context=MENTION,
    )


def _resize(title: str, key: str, left: int, right: int) -> Action:
    return Action(title, lambda w: editing.resize(w.reading, left, right), key, READING, context=MENTION)


def _queue(name: str, title: str) -> Action:
    return Action(
        title,
        lambda w: w.use_queue(name),
        submenu="Queue",
        checked=lambda w: w.annotate.queue.name == name,
        detail=lambda w: w.bottom.queue_size(name),
    )


def _view(number: int, name: str) -> Action:
    return Action(name, lambda w: w.show_view(name), f"Ctrl+{number}", checked=lambda w: w.view_name == name)


def _theme(name: str) -> Action:
    return Action(
        name.capitalize(),
        lambda w: options.set_theme(w.session, name),
        submenu="Theme",
        checked=lambda _: options.theme_name() == name,
    )


def _show_curators(frame: Frame) -> None:
    frame.show_view("Review")
    frame.review.show_curators()


def _show_keys(frame: Frame) -> None:
    """Show the keys that work in the view on screen, with what they do, by menu."""
    view, sheet = frame.view_name, {}
    for menu, actions in MENUS.items():
        listed = (a for a in actions if a and a.keys and not a.submenu and a.works_in(view))
        sheet[menu.replace("&", "")] = [(a.key_text(), a.title.rstrip("…")) for a in listed]
    plain.run_dialog(help_.KeysOverlay(frame, view, sheet))


_ENTER = "Return", "Enter"
_SHIFT_ENTER = "Shift+Return", "Shift+Enter"

# None is a separator. In Annotate and Term, letters are no keys: they filter senses and name lines.
MENUS: dict[str, tuple[Action | None, ...]] = {
    "&File": (
        Action(
            "New Project…",
            Lazy("new_project:NewProjectDialog"),
            Standard.New,
            button=("demo", "New project…"),
        ),
        Action("Open…", lambda w: opening.choose_files(w, "Open a project or documents"), Standard.Open),
        Action("The Demo", lambda w: opening.open_project(w, demo()), submenu="Open Recent"),
        Action("Save As…", lambda w: projects.save_as(w.session), "Ctrl+Shift+S"),
        None,
        Action("Import Files…", lambda w: opening.choose_files(w, "Import files"), "Ctrl+I"),
        Action("Import a Folder…", opening.choose_folder),
        Action(
            "Import with an Encoding…", lambda w: opening.choose_files(w, "Import files", ask_encoding=True)
        ),
        Action("Import Proposals…", Lazy("importing:import_proposals", adds_documents=True)),
        Action("Fetch from PubMed…", Lazy("pubmed:fetch_from_pubmed", adds_documents=True)),
        Action("Rebuild a Stand-off Export…", Lazy("export:RebuildDialog")),
        Action("Export…", Lazy("export:export_corpus"), "Ctrl+E"),
        Action("Annotate Files…", Lazy("annotating:AnnotateDialog")),
        None,
        Action("Check the Project", lambda w: projects.check(w.session)),
        Action("Back Up Now", lambda w: projects.back_up(w.session)),
        Action("Restore a Backup…", lambda w: projects.restore(w.session)),
        None,
        Action("Quit", lambda w: w.close(), ("Ctrl+Q", Standard.Close)),
    ),
    "&Edit": (
        Action(
            "Undo",
            lambda w: w.undo(),
            Standard.Undo,
            hint="undo",
            detail=lambda w: w.session.desk.undo_label(),
        ),
        Action(
            "Redo",
            lambda w: w.undo(redo=True),
            ("Ctrl+Shift+Z", Standard.Redo),
            detail=lambda w: w.session.desk.undo_label(redo=True),
        ),
        None,
        Action("Paste as Documents", opening.paste, Standard.Paste),
        Action("Search", lambda w: w.start_search(), Standard.Find),
        Action("Next Hit", lambda w: w.step_to_hit(), "F3"),
        Action("Replace the Concept…", lambda w: w.gold.replace(), "Ctrl+R", GOLD, "replace"),
        Action("Edit the Local Concept…", lambda w: w.gold.edit(), "F2", GOLD),
        Action("Edit the Local Concept…", Lazy("local_concept:edit_selected"), "F2", BOTH, context=SENSE),
        None,
        Action("Select the Group", lambda w: w.terms.page.select_group(), "*", TERM, context=MENTION),
        Action(
            "Select the Document's Lines",
            lambda w: w.terms.page.select_document(),
            "=",
            TERM,
            context=MENTION,
        ),
        Action(
            "Select the Page", lambda w: w.terms.page.select_all(), Standard.SelectAll, TERM, context=MENTION
        ),
        Action("Drop the Selection or the Filter", lambda w: w.terms.let_go(), "Esc", TERM),
        Action(
            "Add the Selection as a Mention",
            lambda w: editing.add_mention(w.reading),
            "Ctrl+T",
            READING,
            context=TEXT,
        ),
        Action(
            "Find the Term in Every Document",
            lambda w: editing.make_term(w.annotate),
            "*",
            ANNOTATE,
            context=MENTION,
        ),
        _resize("Widen to the Left", "[", -1, 0),
        _resize("Widen to the Right", "]", 0, 1),
        _resize("Narrow from the Left", "{", 1, 0),
        _resize("Narrow from the Right", "}", 0, -1),
        Action(
            "Entity Type…", lambda w: editing.set_entity_type(w.deciding), "@", ANSWERING, context=MENTION
        ),
        Action(
            "Remove the Mention",
            lambda w: editing.remove_mention(w.annotate),
            "Shift+Del",
            ANNOTATE,
            context=MENTION,
        ),
        Action(
            "No Mention Here",
            lambda w: w.reading.answer(Decision("removed")),
            "Shift+Del",
            REVIEW,
            context=MENTION,
        ),
        Action(
            "Ignore the Term in This Project",
            lambda w: editing.ignore_term(w.deciding),
            "Ctrl+Shift+I",
            BOTH,
            context=MENTION,
        ),
        None,
        Action("Remove This Document", lambda w: w.on_document(projects.remove_document), views=ANNOTATE),
        Action("Remove an Import…", lambda w: projects.remove_import(w.session)),
        Action("Purge This Document…", lambda w: w.on_document(projects.purge), views=ANNOTATE),
        Action("Purge What Was Removed…", lambda w: projects.purge(w.session)),
    ),
    "&Decide": (
        Action("Select a Line", None, "a–z", TERM, "line"),
        Action("Add or Drop a Line", None, "Shift+a–z", TERM, "more lines"),
        Action("Select a Range of Lines", None, "Shift+Arrows", TERM),
        Action("Choose a Sense", None, "1–9", ANSWERING, "choose"),
        Action("Settle on a Curator's Answer", None, "a–g", REVIEW),
        *map(_digit, "123456789"),
        Action("Move the Group to a Sense", None, "Alt+1–9", TERM),
        *map(_move_group, "123456789"),
        Action("Select a Sense", None, "← →", TERM),
        Action(
            "Choose This Sense",
            lambda w: w.terms.choose_selected(),
            ("Alt+Return", "Alt+Enter"),
            TERM,
            context=SENSE,
        ),
        Action(
            "Accept the Suggestion",
            lambda w: w.annotate.accept(),
            _ENTER,
            ANNOTATE,
            "accept",
            context=MENTION,
            button=("mention", "Accept"),
        ),
        Action(
            "Confirm the Document",
            lambda w: confirming.confirm_document(w.annotate),
            ("Ctrl+Return", "Ctrl+Enter"),
            ANNOTATE,
            "confirm all",
            context=TEXT,
            button=("document", "Confirm document"),
        ),
        Action(
            "Accept the Majority",
            lambda w: w.reading.accept(),
            _ENTER,
            REVIEW,
            "majority",
            context=MENTION,
            button=("mention", "Accept"),
        ),
        Action(
            "Accept the Majority on the Page",
            lambda w: w.review.adjudication.accept_page(),
            ("Ctrl+Return", "Ctrl+Enter"),
            REVIEW,
            "for the page",
            button=("page", "Accept the majority on this page"),
        ),
        Action(
            "Confirm the Page",
            lambda w: w.terms.confirm_page(),
            _ENTER,
            TERM,
            "confirm the page",
            button=("page", "Confirm page"),
        ),
        Action(
            "Choose the Selected Sense",
            lambda w: w.reading.choose_selected(),
            _SHIFT_ENTER,
            READING,
            context=SENSE,
        ),
        Action("Filter More than Nine Senses", None, "a–z", ANNOTATE),
        Action(
            "Mark Several Senses",
            lambda w: w.reading.candidates.switch_several(),
            "+",
            READING,
            context=SENSE,
        ),
        Action("Stop Marking or Filtering", lambda w: w.reading.candidates.leave_modes(), "Esc", READING),
        _outcome("None of These", "none", "None"),
        _outcome("Not a Term", "not-a-term"),
        _outcome("Unsure", "unsure"),
        Action(
            "Search for Another Concept…",
            lambda w: editing.search(w.deciding),
            "/",
            ANSWERING,
            "search",
            context=MENTION + SENSE,
            button=("mention", "Search…"),
        ),
        Action(
            "Repeat for the Term in This Document",
            lambda w: w.annotate.apply_to_others(),
            "=",
            ANNOTATE,
            "same in document",
            context=MENTION,
        ),
        Action(
            "Repeat for Like Cases in This Document",
            lambda w: w.reading.apply_to_others(),
            "=",
            REVIEW,
            "same in document",
            context=MENTION,
        ),
        Action("Clear My Decision", lambda w: editing.retract(w.deciding), "Del", ANNOTATE, context=MENTION),
        Action("Clear My Decisions", lambda w: w.terms.retract(), "Del", TERM, context=MENTION),
        None,
        Action("Flag or Unflag", lambda w: editing.flag(w.deciding), "!", READING, context=MENTION),
        Action("Flag or Unflag the Lines", lambda w: w.terms.flag(), "!", TERM, context=MENTION),
        Action("Note…", lambda w: editing.note(w.deciding), "#", ANSWERING, context=MENTION),
        Action("History…", lambda w: editing.history(w.deciding), "Ctrl+Shift+H", ANSWERING, context=MENTION),
        Action(
            "Guidelines for the Term…",
            lambda w: w.edit_guidelines(of_term=True),
            "Ctrl+G",
            ANSWERING,
            context=SENSE,
        ),
        Action(
            "Senses of the Term…", Lazy("senses:show_senses"), "Ctrl+Shift+M", BOTH, context=MENTION + SENSE
        ),
        Action("Hide the Selected Sense", Lazy("senses:hide_selected"), "Ctrl+Del", BOTH, context=SENSE),
        Action("Merge the Selected Sense into…", Lazy("senses:merge_selected"), views=BOTH, context=SENSE),
    ),
    "&Go": (
        Action(
            "Skip",
            lambda w: w.reading.advance(),
            "Space",
            READING,
            "skip",
            repeats=True,
            button=("mention", "Skip"),
        ),
        Action("Back", lambda w: w.reading.back(), "Backspace", READING, repeats=True),
        Action("Next Mention in the Document", lambda w: w.reading.step(1), ".", READING, repeats=True),
        Action("Previous Mention in the Document", lambda w: w.reading.step(-1), ",", READING, repeats=True),
        Action(
            "Next Mention to Look At",
            lambda w: w.annotate.step_to_doubt(),
            ";",
            ANNOTATE,
            "next doubt",
            repeats=True,
        ),
        Action("Next Section", lambda w: w.reading.step_section(1), "Ctrl+PgDown", READING, repeats=True),
        Action("Previous Section", lambda w: w.reading.step_section(-1), "Ctrl+PgUp", READING, repeats=True),
        Action("Choose a Section…", lambda w: w.reading.choose_section(), "Ctrl+J", READING),
        Action("Next Document", lambda w: w.step_document(1), "PgDown", ANNOTATE, repeats=True),
        Action("Previous Document", lambda w: w.step_document(-1), "PgUp", ANNOTATE, repeats=True),
        Action("Select a Sense or a Score", None, "Arrows", ANNOTATE),
        Action(
            "Skip the Page",
            lambda w: w.terms.turn(1),
            ("Space", "PgDown"),
            TERM,
            "skip",
            repeats=True,
            button=("page", "Skip page"),
        ),
        Action(
            "Previous Page",
            lambda w: w.terms.turn(-1),
            ("Backspace", "PgUp"),
            TERM,
            repeats=True,
            button=("moving", "Previous page"),
        ),
        Action("Next Term", lambda w: w.terms.step_term(1), ".", TERM, button=("moving", "Next term")),
        Action("Previous Term", lambda w: w.terms.step_term(-1), ",", TERM),
        Action("Open the Line in Annotate", lambda w: w.terms.inspect(), _SHIFT_ENTER, TERM, context=MENTION),
        Action(
            "Open the Mentions in Annotate",
            lambda w: w.gold.open_mentions(),
            _ENTER,
            GOLD,
            "open in Annotate",
        ),
        Action(
            "Gold of the Selected Concept", lambda w: w.show_gold_of_selected(), views=BOTH, context=SENSE
        ),
        Action(
            "Next Page of the List", lambda w: w.review.adjudication.turn(1), "PgDown", REVIEW, repeats=True
        ),
        Action(
            "Previous Page of the List",
            lambda w: w.review.adjudication.turn(-1),
            "PgUp",
            REVIEW,
            repeats=True,
        ),
        Action("Next Tab", None, "Alt+Tab" if IS_MAC else "Ctrl+Tab", REVIEW),
        None,
        *(_queue(name, title) for name, title in queues.TITLES.items()),
        Action("Choose the Queue…", lambda w: w.top.queue.showMenu(), "Ctrl+U", ANNOTATE),
    ),
    "&View": (
        *(_view(number, name) for number, name in enumerate(VIEWS, 1)),
        None,
        Action(
            "A Ranked List for Each Method",
            lambda w: w.annotate.grid.switch_layout(),
            "Ctrl+L",
            ANNOTATE,
            checked=lambda w: w.annotate.grid.as_lists,
        ),
        Action(
            "Sort by the Selected Method",
            lambda w: w.annotate.grid.sort_by(w.annotate.grid.method),
            "Ctrl+R",
            ANNOTATE,
        ),
        Action(
            "Card of the Selected Concept…",
            lambda w: editing.show_concept(w.deciding),
            "Ctrl+K",
            ANSWERING,
            context=SENSE,
        ),
        Action(
            "Concepts in the Text",
            lambda w: w.reading.pane.switch_labels(),
            "Ctrl+Shift+K",
            READING,
            checked=lambda w: w.reading.text.labelled,
            context=TEXT,
        ),
        Action(
            "List of Annotations",
            lambda w: w.reading.pane.switch_list(),
            "Ctrl+Shift+L",
            READING,
            checked=lambda w: w.reading.pane.annotations.isVisible(),
            context=TEXT,
            button=("document", "List"),
        ),
        Action(
            "Documents and Terms",
            lambda w: w.sidebar.setVisible(w.sidebar.isHidden()),
            "F9",
            BOTH,
            checked=lambda w: w.sidebar.isVisible(),
        ),
        Action(
            "Guidelines",
            lambda w: w.switch_guidelines(),
            "Ctrl+Shift+G",
            checked=lambda w: w.guidelines.isVisible(),
        ),
        Action(
            "Unambiguous Concepts Too",
            lambda w: w.annotate.switch_context(),
            "Ctrl+Shift+T",
            ANNOTATE,
            checked=lambda w: w.annotate.pane.shows_context,
        ),
        _sort_lines("left", "["),
        _sort_lines("right", "]"),
        _filter_lines("left", "{"),
        _filter_lines("right", "}"),
        Action("Filter the Lines by a Word", lambda w: w.terms.arranging.start_typing(), "Ctrl+L", TERM),
        Action(
            "Decided Mentions Too",
            lambda w: w.terms.with_decided.click(),
            "Ctrl+D",
            TERM,
            checked=lambda w: w.terms.with_decided.isChecked(),
        ),
        Action("Hide or Show Names", lambda w: w.review.hide_names.toggle(), "H", REVIEW, "hide names"),
        None,
        Action("Larger Text", lambda w: options.zoom(w.session, 1), (Standard.ZoomIn, "Ctrl+=")),
        Action("Smaller Text", lambda w: options.zoom(w.session, -1), Standard.ZoomOut),
        Action("Normal Text", lambda w: options.zoom(w.session, 0), "Ctrl+0"),
        *map(_theme, ("system", "light", "dark")),
    ),
    "&Project": (
        Action("Scope…", Lazy("scope:ScopeDialog")),
        Action("Edit the Guidelines…", lambda w: w.edit_guidelines(), button=("guidelines", "Edit…")),
        Action("Sampling Plan…", Lazy("plan:edit_plan")),
        Action("Blind Mode…", lambda w: options.BlindDialog(w.session).ask(), "Ctrl+B"),
        Action("Curator's Name…", lambda w: options.ask_curator(w.session)),
        None,
        Action("Audit the Gold…", Lazy("audit:audit_gold"), "Ctrl+Shift+A"),
        Action("Hidden Senses…", Lazy("senses:show_hidden")),
        None,
        Action("Vocabularies…", Lazy("vocabularies:VocabulariesDialog")),
        Action("Download a Vocabulary…", Lazy("vocabularies:download_vocabulary")),
        Action("Ambiguity Statistics…", Lazy("vocabularies:show_ambiguity")),
        Action("Backgrounds…", Lazy("backgrounds:BackgroundsDialog")),
    ),
    "&Team": (
        Action("Split among Curators…", Lazy("teams:SplitDialog"), for_lead=True),
        Action("Merge Projects…", Lazy("teams:merge_projects")),
        Action("Who Is Where", _show_curators, for_lead=True),
        Action("Write an Update for the Parts…", Lazy("updates:UpdateDialog"), for_lead=True),
        None,
        Action("Reassign Unfinished Work…", Lazy("teams:ReassignDialog"), for_lead=True),
        Action("Ask for a Second Opinion…", Lazy("teams:SecondOpinionDialog"), for_lead=True),
        Action("Annotate the Gold Again…", Lazy("teams:ReannotateDialog"), for_lead=True),
        None,
        Action("Rename or Join Curators…", Lazy("teams:RenameDialog"), for_lead=True),
        Action("Merge Like Local Concepts…", Lazy("alike:offer_merging")),
    ),
    "&Methods": (
        Action("Columns and Settings…", Lazy("columns:ColumnsDialog"), "Ctrl+Shift+C"),
        Action(
            "Show All Evidence",
            lambda w: w.annotate.why.show_all(),
            "Ctrl+Shift+E",
            ANNOTATE,
            context=SENSE,
        ),
        Action("Reference Gold…", Lazy("references:ReferencesDialog")),
        Action("Import Another System's Predictions…", Lazy("predictions:import_predictions")),
        Action("Language Model…", Lazy("llm:LanguageModelDialog")),
        Action("The Papers' Tables…", Lazy("papers:PapersDialog")),
        None,
        Action("Train aec on PubMed for This Term…", Lazy("pubmed:search_pubmed_for_term"), views=BOTH),
        Action("Forget PubMed Citations for This Term", Lazy("pubmed:forget_pubmed_for_term"), views=BOTH),
    ),
    "&Help": (
        Action("Manual", Lazy("manual:show_manual"), "Shift+F1", button=("demo", "Manual")),
        Action("Keys", _show_keys, "F1", hint="all keys"),
        Action("About WSD Desk", lambda w: help_.show_about(w.session)),
    ),
}


def all_actions() -> list[Action]:
    return [action for actions in MENUS.values() for action in actions if action]


def hinted(view: str) -> list[Action]:
    """List the actions of a view's bottom bar, with the view's own first."""
    return sorted((a for a in all_actions() if a.hint and a.works_in(view)), key=lambda a: not a.views)
