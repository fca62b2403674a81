"""This dialog adds, combines and removes vocabularies, and chooses the project's."""

import re
from functools import partial
from html import escape

from PySide6.QtWidgets import QPushButton

from wsd_desk.desk import vocabularies
from wsd_desk.desk.core.installed import Resource
from wsd_desk.desk.vocabularies import BuiltVocabulary, VocabularyInfo
from wsd_desk.gui.dialogs.resources import ResourceManager
from wsd_desk.gui.dialogs.vocabulary_add import FetchVocabularyDialog, ImportVocabularyDialog
from wsd_desk.gui.dialogs.vocabulary_move import move_to
from wsd_desk.gui.dialogs.vocabulary_stats import show_ambiguity
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain

_LINK = re.compile(r"https://[\w./%?=#~-]*[\w/]")
_ABOUT = (
    "To load the UMLS, import the Metathesaurus zip as it is, or download it here with your UTS key. "
    "Select several vocabularies to combine them."
)


class VocabulariesDialog(ResourceManager[VocabularyInfo]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Vocabularies", _ABOUT, ("Release", "Concepts"), 620)
        self.table.setSelectionMode(self.table.SelectionMode.ExtendedSelection)

    def _more_buttons(self) -> list[QPushButton]:
        download = self.button("&Download…", lambda: FetchVocabularyDialog(self, self._added).ask())
        import_ = self.button("&Import…", lambda: ImportVocabularyDialog(self, self._added).ask())
        self.combine = self.button("Com&bine…", self._combine)
        self.ambiguity = self.button(
            "&Ambiguity", lambda: show_ambiguity(self.session, self.selected[0].name, self)
        )
        return [download, import_, self.combine, self.ambiguity]

    def _list(self) -> list[Resource[VocabularyInfo]]:
        return vocabularies.list_vocabularies(self.session.desk)

    def _cells(self, info: VocabularyInfo) -> tuple[str, int]:
        return info.release, info.concepts

    def _html(self, info: VocabularyInfo) -> str:
        notice = (_LINK.sub(r'<a href="\g<0>">\g<0></a>', escape(line)) for line in info.notice.splitlines())
        rows = "".join(
            "<tr>" + "".join(f'<td style="padding-right: 16px">{escape(cell)}</td>' for cell in row) + "</tr>"
            for row in vocabularies.source_rows(info)
        )
        parts = [
            f"<b>{escape(info.name)}</b>: {vocabularies.contents(info)}.",
            *notice,
            rows and "<b>Sources</b>",
        ]
        return "".join(f"<p>{part}</p>" for part in parts if part) + f"<table>{rows}</table>"

    def _show_selection(self) -> None:
        super()._show_selection()
        self.ambiguity.setEnabled(len(self.selected) == 1 and bool(self.selected[0].info))
        self.combine.setEnabled(len(self.selected) > 1)

    def _use(self, name: str) -> None:
        move_to(self.session, name, self, self.accept)

    def _remove(self, name: str) -> None:
        vocabularies.remove_vocabulary(name, self.session.desk)

    def _combine(self) -> None:
        names = [each.name for each in self.selected]
        question = (
            f"Concepts merge on their CUI, and “{names[0]}” gives the preferred names. Name of the result:"
        )
        if name := plain.ask(self, "Combine vocabularies", question, "+".join(names)):
            work = partial(vocabularies.combine_vocabularies, names, name)
            self.run("Combining", lambda progress: work(progress=progress), self._added, close=False)

    def _added(self, built: BuiltVocabulary) -> None:
        self.reload(built.info.name)
        if built.remarks:
            plain.inform(self, "The vocabulary is ready, with some remarks.", built.remarks)
