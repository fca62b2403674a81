"""Help shows the manual's Markdown pages, which come with the program."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from wsd_desk.gui import theme
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts
from wsd_desk.gui.widgets.dialog import Dialog, text_of
from wsd_desk.paths import MANUAL

FIRST_PAGE = MANUAL / "docs" / "first-gold-set.md"
_MARGIN = 18


def pages() -> dict[Path, str]:
    """Give the text of the README and of each page that it lists, in its order."""
    readme = MANUAL / "README.md"
    listed = re.findall(r"\]\(([\w/-]+\.md)\)", readme.read_text("utf-8").rpartition("## Manual")[2])
    paths = readme, *(MANUAL / name for name in listed)
    return {path: path.read_text("utf-8") for path in paths if path.is_file()}


class PageView(QTextBrowser):
    """Qt renders the Markdown. This adds anchors to headings, the theme's colours, and pictures that fit."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The page")
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._dress)

    def open_page(self, path: Path) -> None:
        self._follow(QUrl.fromLocalFile(path))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _follow(self, link: QUrl) -> None:
        if (url := self.source().resolved(link)).isLocalFile():
            self.setSource(url, QTextDocument.ResourceType.MarkdownResource)
        else:
            QDesktopServices.openUrl(url)

    def _dress(self, url: QUrl) -> None:
        colours, document = theme.colours(), self.document()
        editing = QTextCursor(document)
        editing.beginEditBlock()
        document.setDocumentMargin(_MARGIN)
        for block in self._blocks():
            cursor, shape = _selecting(block, block.position(), block.length() - 1), block.blockFormat()
            if shape.headingLevel():
                anchor = QTextCharFormat()
                anchor.setAnchor(True)
                anchor.setAnchorNames([re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")])
                cursor.mergeCharFormat(anchor)
                shape.setTopMargin(16)
                shape.setBottomMargin(6)
            elif shape.hasProperty(QTextFormat.Property.BlockCodeFence):
                shape.setBackground(QColor(colours.window))
                shape.setNonBreakableLines(False)
            cursor.setBlockFormat(shape)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                lines = table.format()
                lines.setBorderBrush(QColor(colours.line))
                lines.setCellPadding(4)
                table.setFormat(lines)
        editing.endEditBlock()
        self._fit_pictures()
        if url.hasFragment():
            self.scrollToAnchor(url.fragment())
        else:
            self.verticalScrollBar().setValue(0)

    def _fit_pictures(self) -> None:
        """Qt would scale a picture coarsely, so each is replaced by a copy of the right size."""
        ratio, document = self.devicePixelRatioF(), self.document()
        for block in self._blocks():
            for part in block.textFormats() if "\ufffc" in block.text() else ():
                if part.format.isImageFormat():
                    picture = part.format.toImageFormat()
                    name = document.baseUrl().resolved(QUrl(picture.name()))
                    image = QImage(self.source().resolved(name).toLocalFile())
                    if image.isNull():  # while a page loads, the source is still the one before
                        continue
                    width = max(1, min(image.width(), self.viewport().width() - 2 * _MARGIN - 2))
                    image = image.scaledToWidth(
                        round(width * ratio), Qt.TransformationMode.SmoothTransformation
                    )
                    document.addResource(QTextDocument.ResourceType.ImageResource, name, image)
                    picture.setWidth(width)
                    picture.setHeight(image.height() / ratio)
                    _selecting(block, block.position() + part.start, part.length).setCharFormat(picture)
        document.markContentsDirty(0, document.characterCount())  # or text keeps its place, under a picture
        document.size()  # finishes the layout, so that an anchor can be found

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))


def _selecting(block: QTextBlock, start: int, length: int) -> QTextCursor:
    cursor = QTextCursor(block)
    cursor.setPosition(start)
    cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
    return cursor


class ManualWindow(Dialog):
    """The manual stays open beside the work. A search keeps the pages that have the words."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "WSD Desk manual", width=1120, height=760)
        self._pages = pages()
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents, self.page = QListWidget(), PageView()
        self.contents.setWordWrap(True)
        self.search.setAccessibleName("Search the manual")
        self.contents.setAccessibleName("Pages")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._pages.values()])
        side = layouts.below(self.search, self.contents, shares=(0, 1))
        self.add(layouts.beside(side, self.page, shares=(1, 3)), grows=True)
        self.back = self.add_button("&Back", self.page.backward)
        self.add_button("Find &next", self._find).setDefault(True)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        self.page.sourceChanged.connect(self._point_at)
        self.contents.currentRowChanged.connect(self._open_row)
        self.search.textChanged.connect(self._filter)
        self.page.open_page(FIRST_PAGE)

    def _open_row(self, row: int) -> None:
        if row >= 0:
            self.page.open_page(list(self._pages)[row])
            self._find()

    def _point_at(self, url: QUrl) -> None:
        rows = {path: row for row, path in enumerate(self._pages)}
        with QSignalBlocker(self.contents):  # or the page would be opened again, at its top
            self.contents.setCurrentRow(rows.get(Path(url.toLocalFile()), -1))

    def _filter(self) -> None:
        wanted = text_of(self.search).casefold()
        kept = [wanted in " ".join(text.casefold().split()) for text in self._pages.values()]
        for row, keep in enumerate(kept):
            self.contents.setRowHidden(row, not keep)
        self.show_problem("" if any(kept) else "No page has these words.")
        if any(kept) and not kept[self.contents.currentRow()]:
            self.contents.setCurrentRow(kept.index(True))
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find()

    def _find(self) -> None:
        if (wanted := text_of(self.search)) and not self.page.find(wanted):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(wanted)


def show_manual(session: Session) -> None:
    manual = session.window.findChild(ManualWindow) or ManualWindow(session.window)
    manual.show()
    manual.activateWindow()
