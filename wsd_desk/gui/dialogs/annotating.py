"""This dialog marks every concept in files, and writes a silver corpus."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox

from wsd_desk.desk import columns, exporting
from wsd_desk.desk.annotating import annotate_files
from wsd_desk.gui.dialogs.export import CorpusDialog
from wsd_desk.gui.dialogs.importing import FULL_TEXT, EncodingBox
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.gui.widgets.dialog import choose_file, choose_folder

_ABOUT = (
    "Every concept in these texts is marked, by this project's vocabulary, terms and gold. The result is a silver "
    "corpus, whose card says that no person checked it. The project stays as it is."
)


class AnnotateDialog(CorpusDialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Annotate files", "Annotate", _ABOUT)
        choosers = {
            "File…": partial(choose_file, self, "Choose the texts to annotate"),
            "Folder…": partial(choose_folder, self, "Choose the texts to annotate"),
        }
        self.source = self.add_path("&Texts", choosers)
        self.encoding = self.add_row("&Encoding", EncodingBox())
        self.method = self.add_row("&Method", QComboBox())
        self.method.addItems(["learned", *columns.plugins(session.desk)])
        self.show_row(self.method, self.method.count() > 1)
        self.add_target("silver")
        self.add_labels(exporting.id_schemes(session.desk))
        self.keep_spans = QCheckBox("&Keep the files' own spans, and only link them")
        self.full_text = QCheckBox(FULL_TEXT)
        self.add_row("Options", layouts.below(self.full_text, self.keep_spans, self.names))
        self.add(self.simplify)
        self.require(self.source, self.path)
        self.follow_format()

    def submit(self) -> None:
        desk, (target, options) = self.session.desk, self.target()
        source = Path(desk.path.parent, self.source.path)
        options |= {
            "desk": desk,
            "workers": None,
            "method": self.method.currentText() if self.method.currentIndex() else "",
            "keep_spans": self.keep_spans.isChecked(),
            "full_text": self.full_text.isChecked(),
            "encoding": self.encoding.encoding(),
        }
        work = partial(annotate_files, source, target, self.format.currentData(), **options)
        self.run("Annotating", lambda progress: work(progress=progress), self.report)
