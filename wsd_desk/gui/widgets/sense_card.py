"""This card shows the selected sense in full: its guideline and its whole definition, without the mouse."""

from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.gui import theme
from wsd_desk.gui.widgets.text_view import TextPane


class SenseCard(TextPane):
    """This card shows the selected sense in full: its guideline and its whole definition, without the mouse."""

    def __init__(self) -> None:
        super().__init__("Definition of the selected sense")
        self._shown: object = None

    def show_sense(self, sense: Sense | None) -> None:
        colours = theme.colours()
        if (sense, colours) == self._shown:
            return
        self._shown = sense, colours
        self.clear()
        if sense is None:
            return
        concept, cursor = sense.concept, QTextCursor(self.document())

        def write(text: str, colour: str, weight: int = 400) -> None:
            style = QTextCharFormat()
            style.setForeground(QColor(colour))
            style.setFontWeight(weight)
            cursor.insertText(text, style)

        cursor.beginEditBlock()
        write(concept.name, colours.text, 600)
        write("   " + " · ".join([concept.id, *(each.name for each in concept.types)]), colours.muted)
        if sense.guideline:
            write(f"\nGuideline: {sense.guideline}", colours.open)
        if concept.definitions:
            write(f"\n{concept.definitions[0].text}", colours.text)
            write(f"  {concept.definitions[0].source}", colours.muted)
        others = list(dict.fromkeys(name.text for name in concept.names if name.text != concept.name))
        if others or not concept.definitions:
            also = f"Also: {'; '.join(others[:8])}" if others else ""
            write(f"\n{'' if concept.definitions else 'No definition. '}{also}", colours.muted)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
