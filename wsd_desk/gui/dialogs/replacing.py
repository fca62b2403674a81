"""This dialog replaces one concept by another in the gold, and may merge the two."""

from PySide6.QtWidgets import QCheckBox, QComboBox

from wsd_desk.desk import mending
from wsd_desk.gui.dialogs.concept_search import SearchDialog
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog
from wsd_desk.phrases import counted, shortened, undirected
from wsd_desk.records import Concept, ConceptId

_ABOUT = (
    "Your own answers and imported gold are corrected. Other curators' gold gets your adjudication, and "
    "their answers stay. One Undo takes it all back."
)
_MAX_TERMS = 3  # whose other senses are listed
_NAME_LENGTH = 60


class ReplaceDialog(Dialog):
    """The other senses of the concept's terms are listed, and Find gives any concept. None is chosen beforehand."""

    def __init__(
        self, session: Session, old: ConceptId, term: str | None = None, merge: bool = False
    ) -> None:
        desk, verb = session.desk, "Merge" if merge else "Replace"
        super().__init__(
            session.window, "Merge senses" if merge else "Replace a concept", verb, _ABOUT, width=640
        )
        self._session, self._old = session, old
        self.replaced: mending.Replaced | None = None
        self._counts = mending.Catalogue(desk).terms(old)
        terms = [*dict.fromkeys([*filter(None, [term]), *self._counts])]
        senses = (s for each in terms[: 1 if term else _MAX_TERMS] for s in mending.term_senses(desk, each))
        others = {s.concept: Concept(s.concept, s.name) for s in senses if s.concept != old and not s.hiding}
        self._offered = list(others.values())

        self.add_row(verb, plain.ElidedLabel(_label(Concept(old, desk.concept_name(old))), "heading"))
        self.by = QComboBox(placeholderText="Choose another sense, or find any concept")
        self.by.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.by.addItems([_label(each) for each in self._offered])
        self.add_row("&Into" if merge else "&By", self.by, self.button("&Find…", self._find))
        self.scope = self.add_row("F&or", QComboBox())
        self.scope.addItem("every term", None)
        for each in terms:
            self.scope.addItem(f"“{shortened(undirected(each), _NAME_LENGTH)}” only", each)
        self.scope.setCurrentIndex(1 if term else 0)
        self.merge = self.add_row("", QCheckBox("&Merge the two: offer only the new one from now on"))
        self.merge.setChecked(merge)
        self.effect = self.add_note(role="")
        for changed in (self.by.currentIndexChanged, self.scope.currentIndexChanged, self.merge.toggled):
            changed.connect(self._show_effect)
        self._show_effect()
        self.by.setFocus()

    @property
    def new(self) -> Concept | None:
        return self._offered[self.by.currentIndex()] if self.by.currentIndex() >= 0 else None

    def _show_effect(self) -> None:
        term, merging = self.scope.currentData(), self.merge.isChecked()
        count = self._counts.get(term, 0) if term else sum(self._counts.values())
        self.effect.setText(f"This changes {counted(count, 'gold mention')}.")
        self.ok.setText("Merge" if merging else "Replace")
        self.ok.setEnabled(self.new is not None and (merging or count > 0))

    def _find(self) -> None:
        dialog = SearchDialog(self._session, self.scope.currentData() or next(iter(self._counts), ""))
        dialog.setParent(self, dialog.windowFlags())
        if dialog.ask() and dialog.chosen:
            self._offered.append(dialog.chosen)
            self.by.addItem(_label(dialog.chosen))
            self.by.setCurrentIndex(len(self._offered) - 1)
            self.ok.setFocus()

    def submit(self) -> None:
        desk, old, new, term = self._session.desk, self._old, self.new, self.scope.currentData()
        if new and self.merge.isChecked():
            self.run(
                "Merging", lambda progress: mending.merge_senses(desk, term, old, new, progress), self._tell
            )
        elif new:
            self.run(
                "Replacing",
                lambda progress: mending.replace_concept(desk, old, new, term, progress),
                self._tell,
            )

    def _tell(self, replaced: mending.Replaced) -> None:
        self.replaced = replaced
        self._session.show_afresh()
        self._session.say(replaced.lines()[0])
        if replaced.lines()[1:]:
            plain.report(self._session.window, replaced.lines())


def _label(concept: Concept) -> str:
    known = concept.id.endswith(concept.name)  # it has no name, or has yet to be defined
    return shortened(undirected(concept.name), _NAME_LENGTH) + ("" if known else f" ({concept.id})")
