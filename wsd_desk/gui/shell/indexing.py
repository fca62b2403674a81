"""A project's window waits while its vocabulary, built by another version, is indexed."""

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QWidget

from wsd_desk.desk import Desk
from wsd_desk.errors import Cancelled
from wsd_desk.gui import tasks


def wait_for_indexes(desk: Desk) -> None:
    """Index the vocabulary if need be, with progress. If that is stopped or fails, close the desk and raise."""
    if desk.vocabulary.is_indexed:
        return
    owner, loop = QWidget(), QEventLoop()
    owner.setGeometry(owner.screen().availableGeometry())  # never shown, but the dialog is centred on it
    job = tasks.run(owner, "Preparing the vocabulary", desk.vocabulary.index)
    poll = tasks.timer(owner, 0.05, lambda: loop.quit() if job.over.is_set() else None)
    poll.start()
    loop.exec()
    poll.stop()
    loop.processEvents()  # the job's end is delivered, and says why if it failed
    owner.deleteLater()
    if not desk.vocabulary.is_indexed:
        desk.close()
        raise Cancelled("The project was not opened, since its vocabulary has yet to be indexed.")
