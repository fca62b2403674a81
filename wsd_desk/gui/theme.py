"""The light and dark themes follow Okabe and Ito's colour-blind-safe hues. No hue carries meaning alone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from wsd_desk.paths import RESOURCES

_KINDS = (  # the light theme's ink and fill, then the dark theme's
    ("#00707a", "#cfeff0", "#5fd3d9", "#17454b"),
    ("#b02a5b", "#fbdde8", "#ff9bbd", "#57283b"),
    ("#3f7311", "#e0f1cc", "#a5d96f", "#304620"),
    ("#6d3fc0", "#e9e0fb", "#c3a8ff", "#3e3263"),
    ("#9a2d9e", "#f6dff7", "#e99fec", "#4f2c53"),
    ("#2f55c4", "#dee5fc", "#9db4ff", "#2b3866"),
    ("#8a4b2a", "#f3e2d7", "#e2b093", "#4b3529"),
    ("#4d5c70", "#e3e9f1", "#b0bdce", "#364150"),
)


class Colours:
    """Each pair is a light and a dark theme's colour. A `_fill` is a pale ground on which `text` can be read."""

    def __init__(self, dark: bool) -> None:
        self.dark = dark
        self.window = ("#f2f4f7", "#181c22")[dark]
        self.base = ("#ffffff", "#20252d")[dark]
        self.stripe = ("#f8f9fb", "#252b34")[dark]
        self.line = ("#d7dce3", "#39414d")[dark]
        self.text = ("#1b2430", "#e4e8ee")[dark]
        self.muted = ("#5b6675", "#9aa6b6")[dark]
        self.accent = ("#0b67ad", "#62b5f0")[dark]
        self.on_accent = ("#ffffff", "#0c1620")[dark]
        self.accent_fill = ("#e1eefa", "#233c53")[dark]
        self.open = ("#8f5f00", "#f0bd4f")[dark]
        self.open_fill = ("#ffecb8", "#54431a")[dark]
        self.decided = ("#00755a", "#56d0a8")[dark]
        self.decided_fill = ("#dcf3ea", "#1c4238")[dark]
        self.disputed = ("#b8430b", "#ff9466")[dark]
        self.disputed_fill = ("#fde0d2", "#5a2f1e")[dark]
        self.hit_fill = ("#fff04d", "#6e6400")[dark]
        self.kinds = [(each[2 * dark], each[2 * dark + 1]) for each in _KINDS]
        """These are the inks and fills of semantic groups and entity types."""


LIGHT, DARK = Colours(dark=False), Colours(dark=True)

_STYLE = """
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="warning"] {{ color: {open}; }}
QLabel[role="error"] {{ color: {disputed}; }}
QLabel[role="banner"] {{ background: {open_fill}; padding: 6px 12px; }}
QToolTip {{ color: {text}; background: {base}; border: 1px solid {line}; padding: 4px; }}
QSplitter::handle {{ background: {line}; }}
QHeaderView::section {{ background: {window}; color: {muted}; border: 0; border-bottom: 1px solid {line};
    padding: 4px 8px; }}
QLineEdit {{ background: {base}; border: 1px solid {line}; border-radius: 4px; padding: 3px 5px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit:disabled {{ background: {window}; }}
QProgressBar {{ background: {line}; border: 0; border-radius: 3px; max-height: 6px; color: transparent; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {line}; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ color: {muted}; border: 0; border-bottom: 2px solid transparent; padding: 6px 14px; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ color: {accent}; border-bottom-color: {accent}; }}
QToolButton[role="chip"] {{ border: 1px solid transparent; border-radius: 4px; padding: 2px 6px; }}
QToolButton[role="chip"]:hover, QToolButton[role="chip"]:focus {{ background: {accent_fill}; }}
QToolButton[status="waiting"], QToolButton[status="unsure"] {{ color: {open}; }}
QToolButton[status="disputed"] {{ color: {disputed}; }}
QToolButton[role="command"] {{ background: {base}; border: 1px solid {line}; border-radius: 4px; padding: 0 4px; }}
QToolButton[role="command"]:hover {{ border-color: {accent}; }}
QToolButton[role="command"]:pressed, QToolButton[role="command"]:checked {{ background: {accent_fill}; }}
QToolButton[role="chip"]::menu-indicator {{ image: none; }}
QLabel[role="key"] {{ background: {base}; border: 1px solid {line}; border-radius: 4px; padding: 0 4px; }}
QScrollBar {{ background: {base}; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {line}; border-radius: 3px; margin: 2px; min-width: 6px; min-height: 6px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QPushButton {{ background: {base}; border: 1px solid {line}; border-radius: 4px; padding: 4px 14px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {accent_fill}; }}
QPushButton:default {{ background: {accent}; border-color: {accent}; color: {on_accent}; }}
QPushButton:disabled {{ background: {window}; border-color: {line}; color: {muted}; }}
QTreeView::item {{ padding: 3px 5px; }}
QTreeView::item:selected, QTableView::item:selected, QListWidget::item:selected {{
    background: {accent_fill}; color: {text}; }}
QCheckBox::indicator, QRadioButton::indicator, QAbstractItemView::indicator {{
    background: {base}; border: 1px solid {muted}; border-radius: 3px; width: {box}px; height: {box}px; }}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    background: #1f7ac2; border-color: #1f7ac2; image: url("{tick}"); }}
QCheckBox::indicator:indeterminate, QAbstractItemView::indicator:indeterminate {{ background: {muted}; }}
QRadioButton::indicator {{ border-radius: {round}px; }}
QRadioButton::indicator:checked {{ border: 4px solid {accent}; width: {dot}px; height: {dot}px; }}
QCheckBox::indicator:disabled {{ border-color: {line}; }}
QCheckBox::indicator:checked:disabled {{ background: {line}; }}
QFrame#tips {{ background: {accent_fill}; }}
QFrame#rule {{ background: {line}; min-height: 1px; max-height: 1px; }}
"""

_MIN_POINTS = 9.5
_current = LIGHT


def colours() -> Colours:
    """Return the theme's colours. Ask when painting, since they can change (`Session.theme_changed`)."""
    return _current


def apply(name: str = "system", zoom: int = 0) -> None:
    """Give the application the `light` or the `dark` theme, or that of the `system`, with text `zoom` points larger."""
    global _current
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if name == "dark" or (name == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setPointSizeF(max(font.pointSizeF(), _MIN_POINTS) + zoom)
    application.setFont(font)
    application.setPalette(_palette(_current))
    box = 2 * round(6 * enlargement())  # the side of a check box
    sizes = {"box": box, "round": box // 2 + 1, "dot": box - 6}
    application.setStyleSheet(
        _STYLE.format(**vars(_current), **sizes, tick=(RESOURCES / "tick.svg").as_posix())
    )


def enlargement() -> float:
    """Tell how many times larger the text is than that for which sizes in pixels were chosen."""
    return max(1.0, QApplication.font().pointSizeF() / _MIN_POINTS)


def scaled(font: QFont, factor: float = 1, *, bold: bool = False) -> QFont:
    """Make a larger, smaller or bolder copy of a font."""
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * factor)
    if bold:
        made.setWeight(QFont.Weight.DemiBold)
    return made


def _palette(shades: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.stripe), QColor(shades.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), shades.base),
        ((role.AlternateBase,), shades.stripe),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), shades.text),
        ((role.PlaceholderText,), shades.muted),
        ((role.Highlight, role.Link, role.Accent), shades.accent),
        ((role.HighlightedText,), shades.on_accent),
        ((role.Mid,), shades.line),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(shades.muted)
    faded.setAlphaF(0.6)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
