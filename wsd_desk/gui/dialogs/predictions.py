"""This imports another system's predictions as a column."""

from functools import partial

from wsd_desk.desk import predictions
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import dialog, plain

_FILES = "Predictions (*.jsonl *.json *.pubtator *.txt *.csv *.tsv *.xlsx *.xml *.gz);;All files (*)"


def import_predictions(session: Session) -> None:
    window, desk = session.window, session.desk
    if not (path := dialog.choose_file(window, "Import another system's predictions", _FILES)):
        return
    question = "The system's name, for its column. Predictions never become gold."
    system = plain.ask(window, "Import predictions", question, predictions.suggested_name(path))
    if system is None:
        return
    if system in predictions.systems(desk) and not plain.confirm(
        window, f"The project already has predictions of {system}.", "Replace"
    ):
        return

    def done(imported: predictions.ImportedPredictions) -> None:
        headline, *remarks = imported.lines()
        plain.inform(window, f"{headline} Some were left out." if remarks else headline, remarks)

    session.run("Importing predictions", partial(predictions.import_predictions, desk, path, system), done)
