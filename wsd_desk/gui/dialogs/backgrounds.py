"""These dialogs build and remove backgrounds, and choose the project's."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSpinBox, QWidget

from wsd_desk.desk import backgrounds
from wsd_desk.desk.backgrounds import Background, BackgroundInfo
from wsd_desk.desk.core.installed import BACKGROUNDS, Resource, ResourceState
from wsd_desk.errors import DeskError
from wsd_desk.gui import preferences
from wsd_desk.gui.dialogs.resources import ResourceManager
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.dialog import Dialog, PathEdit, choose_file, choose_files, choose_folder, text_of
from wsd_desk.gui.widgets.lists import NameList
from wsd_desk.gui.widgets.settings_form import SettingsForm
from wsd_desk.phrases import counted

_ABOUT = (
    "A background is what the methods have learned from unlabelled citations. "
    "One built from citations in your field gives better suggestions than the starter."
)
_XML = "PubMed XML (*.xml *.xml.gz);;All files (*)"
_BUILDING = (
    "About 50,000 citations take three minutes. You can work meanwhile, and a stopped build carries on later."
)
_PREPARING = (
    "Reads up on the commonest terms of this project's vocabulary, so that new text is ranked sooner. "
    "A build does this for the vocabularies that are there at the time."
)
_FETCHING = (
    "Downloads files of NLM's PubMed baseline, spread evenly over the years, and builds from them. "
    "Each holds about 30,000 citations."
)


class BackgroundsDialog(ResourceManager[BackgroundInfo]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Backgrounds", _ABOUT, ("Built", "Citations"), 440)

    def _more_buttons(self) -> list[QPushButton]:
        self.build = self.button("&Build from files…", lambda: self._build(fetch=False))
        self.fetch = self.button("&Fetch from PubMed…", lambda: self._build(fetch=True))
        self.prepare = self.button("&Prepare terms", self._prepare)
        self.prepare.setToolTip(_PREPARING)
        return [self.build, self.fetch, self.prepare]

    def _show_selection(self) -> None:
        super()._show_selection()
        self.prepare.setEnabled(len(self.selected) == 1 and self.selected[0].info is not None)

    def _list(self) -> list[Resource[BackgroundInfo]]:
        listed = backgrounds.list_backgrounds(self.session.desk)
        names = {each.name for each in listed}
        return listed + [each for each in backgrounds.unfinished_backgrounds() if each.name not in names]

    def _cells(self, info: BackgroundInfo) -> tuple[str, int]:
        return info.built[:10], info.citations

    def _html(self, info: BackgroundInfo) -> str:
        return "<br>".join(map(escape, backgrounds.describe(info)))

    def _use(self, name: str) -> None:
        use_background(self.session, name)

    def _warning(self, chosen: Resource[BackgroundInfo]) -> str:
        in_use = chosen.state is ResourceState.IN_USE
        return "This project will use the starter." if in_use else super()._warning(chosen)

    def _remove(self, name: str) -> None:
        backgrounds.remove_background(name, self.session.desk)

    def _prepare(self) -> None:
        session, name = self.session, self.selected[0].name
        work = partial(backgrounds.prepare_background, name, session.desk.settings.vocabulary)
        self.accept()
        session.run(
            "Preparing terms",
            lambda progress: work(progress=progress),
            lambda count: session.say(f"Prepared {counted(count, 'term')} for the background “{name}”."),
            modal=False,
        )

    def _build(self, fetch: bool) -> None:
        """Ask what to build. The work belongs to the main window, so that the curator can work on."""
        session = self.session

        def offer(built: Background) -> None:
            said = "\n".join([*backgrounds.describe(built.info), "", "Use it in this project?"])
            if plain.confirm(session.window, said, "Use"):
                use_background(session, built.info.name)

        unfinished = "".join(each.name for each in self.selected if not each.info)
        dialog = BuildBackgroundDialog(self, fetch, unfinished)
        if dialog.ask():
            work = dialog.work
            self.accept()
            session.run("Building a background", lambda progress: work(progress=progress), offer, modal=False)


def use_background(session: Session, name: str) -> None:
    session.run(
        "Changing the background",
        lambda _: session.desk.configure(background=name),
        lambda _: session.say(f"This project now uses the background “{name}”."),
    )


class BuildBackgroundDialog(Dialog):
    """Once it is accepted, `work(progress=...)` builds the background."""

    work: Callable[..., backgrounds.Background]

    def __init__(self, parent: QWidget, fetch: bool, name: str = "") -> None:
        if fetch:
            super().__init__(parent, "Fetch a background", "Download and build", _FETCHING, width=620)
        else:
            super().__init__(parent, "Build a background", "Build", _BUILDING, width=620)
        self._fetch = fetch
        self.name = self.add_row("&Name", QLineEdit(name or ("pubmed" if fetch else "")))
        if fetch:
            count = preferences.get("baseline_files", backgrounds.DEFAULT_FILES)
            self.count = QSpinBox(minimum=1, maximum=9999, value=count)
            self.add_row("&Files", self.count)
            url = preferences.get("baseline_url", "") or backgrounds.BASELINE_URL
            self.url = self.add_row("F&rom", QLineEdit(url))
        else:
            self.files = NameList()
            self.files.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 10)
            buttons = layouts.below(
                self.button("&Add files…", lambda: self._add(sorted(choose_files(self, "PubMed XML", _XML)))),
                self.button(
                    "Add &folder…", lambda: self._add([choose_folder(self, "A folder of PubMed XML")])
                ),
                self.button("&Clear", self.files.clear),
            )
            self.add_row("PubMed &XML", self.files, buttons)
            self.journals = self._path_row("&Journals", "Optional. NLM's journal descriptors are built in")
            self.mrcoc = self._path_row("M&RCOC", "Optional. NLM's MeSH co-occurrence")
        shown = self.add(QCheckBox("Show the settings of the word &vectors"))
        self.settings = self.add(SettingsForm(backgrounds.BUILD_SETTINGS))
        self.settings.hide()
        shown.toggled.connect(self.settings.setVisible)

    def submit(self) -> None:
        name, settings = text_of(self.name), backgrounds.BuildSettings(**self.settings.values())
        if self._fetch:
            count, url = self.count.value(), text_of(self.url)
            preferences.put(baseline_files=count, baseline_url=url)  # so that the next fetch carries on
            self.work = partial(backgrounds.fetch_background, count, name, settings, url=url)
        elif files := [self.files.item(row).text() for row in range(self.files.count())]:
            journals, mrcoc = (line.path if text_of(line) else None for line in (self.journals, self.mrcoc))
            self.work = partial(
                backgrounds.build_background, files, name, settings, journals=journals, mrcoc=mrcoc
            )
        else:
            raise DeskError("Add at least one file or folder of PubMed XML.")
        BACKGROUNDS.check_new(name)

    def _add(self, paths: Sequence[Path | None]) -> None:
        for path in filter(None, paths):
            self.files.addItem(str(path))
            self.name.setText(self.name.text() or path.name.partition(".")[0])

    def _path_row(self, caption: str, hint: str) -> PathEdit:
        line = self.add_path(caption, {"Browse…": partial(choose_file, self, caption.replace("&", ""))})
        line.setPlaceholderText(hint)
        return line
