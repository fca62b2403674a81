"""macOS names the files to open in events, where other systems put them on the command line."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Program(QApplication):
    """This application keeps such files until they are taken, since they may come before there is a window."""

    files_came = Signal()

    def __init__(self, arguments: list[str]) -> None:
        self._files: list[Path] = []
        self.known_files = {Path(argument).resolve() for argument in sys.argv}
        """At launch, macOS sends the command line's words as files too. Empty this once the launch is over."""
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if event.file() and Path(event.file()).resolve() not in self.known_files:
            self._files.append(Path(event.file()))
            self.files_came.emit()
        return True

    def take_files(self) -> list[Path]:
        files, self._files = list(dict.fromkeys(self._files)), []
        return files
