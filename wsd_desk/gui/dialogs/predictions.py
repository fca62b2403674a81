"""This dialog imports another system's predictions as a column."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from wsd_desk.desk import predictions
from wsd_desk.errors import Cancelled
from wsd_desk.gui.dialogs.importing import EncodingBox
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, choose_file, text_of

_FILES = "Predictions (*.jsonl *.json *.pubtator *.txt *.csv *.tsv *.xlsx *.xml *.gz);;All files (*)"


def import_predictions(session: Session) -> None:
    if path := choose_file(session.window, "Import another system's predictions", _FILES):
        PredictionsDialog(session, path).ask()


class PredictionsDialog(Dialog):
    def __init__(self, session: Session, path: Path) -> None:
        about = f"The predictions in {path.name} become a column under this name, or one for each method if "
        about += "the file is from suggest. They never become gold."
        super().__init__(session.window, "Import predictions", "Import", about)
        self._session, self._path = session, path
        self.name = self.add_row("&System", QLineEdit(predictions.suggested_name(path)))
        self.encoding = self.add_row("&Encoding", EncodingBox())
        self.require(self.name)

    def submit(self) -> None:
        desk, system = self._session.desk, text_of(self.name)
        held = predictions.replaced_by(desk, system)
        question = f"The project already has predictions of {', '.join(held)}."
        if held and not plain.confirm(self, question, "Replace"):
            raise Cancelled
        work = partial(
            predictions.import_predictions, desk, self._path, system, encoding=self.encoding.encoding()
        )
        self.run("Importing predictions", work, self._report)

    def _report(self, imported: predictions.ImportedPredictions) -> None:
        headline, *remarks = imported.lines()
        plain.inform(self._session.window, f"{headline} See the details." if remarks else headline, remarks)
