"""In this dialog the user sets up the language model, sees what it is sent, and tries it."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox

from wsd_desk.desk import llm
from wsd_desk.errors import DeskError
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.dialog import Dialog, text_of
from wsd_desk.gui.widgets.lists import NameBox

_ABOUT = (
    "A model behind any OpenAI-compatible server, such as Ollama, llama.cpp or vLLM, can choose among the "
    "candidates and say why. The server is your own setting: no project holds it."
)


class LanguageModelDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.window, "Language model", "Save", _ABOUT, width=700)
        self._session = session
        self._saved: llm.ModelServer | None = None
        self.attempt(self._read_setting)
        saved = self._saved
        self.address = self.add_row("&Address", QLineEdit(saved.address if saved else ""))
        self.address.setPlaceholderText("For Ollama on this computer, type http://localhost:11434/v1")
        self.key = self.add_row("API &key", QLineEdit())
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.list_button = self.button("&List models", self._list_models)
        self.model = self.add_row("&Model", NameBox(editable=True), self.list_button)
        self.model.setCurrentText(saved.model if saved else "")
        self.timeout = self.add_row(
            "&Wait up to", QSpinBox(minimum=1, maximum=llm.MAX_TIMEOUT, suffix=" seconds")
        )
        self.timeout.setValue(round(saved.timeout) if saved else llm.TIMEOUT)
        self.restricted = self.add_row(
            "", QCheckBox("The model runs on this computer: send &restricted sources too")
        )
        self.restricted.setChecked(bool(saved and saved.send_restricted))
        self.column = self.add_row("", QCheckBox("Show it as a &column in this project"))
        self._had_column = llm.has_column(session.desk)
        self.column.setChecked(self._had_column or not saved)
        self.add_note("What is sent", "heading")
        self.notice, self.result_note = self.add_note("", ""), self.add(plain.Notice())
        self.try_button = self.add_button("&Try it", self._try)
        self.try_button.setToolTip("Ask about a made-up sentence. Nothing of the project is sent.")
        self.question_button = self.add_button("Show a &question…", self._show_question)
        self.question_button.setEnabled(session.mention is not None)
        self.off_button = self.add_button("Turn &off", self._turn_off)
        self.off_button.setToolTip("Forget the address, the key and the answers that were kept")
        self.off_button.setEnabled(saved is not None)
        self.require(self.address)
        self.address.textEdited.connect(lambda: self.restricted.setChecked(False))
        self.address.textChanged.connect(self._follow_fields)
        self.restricted.toggled.connect(self._follow_fields)
        self._follow_fields()

    def submit(self) -> None:
        work = partial(llm.set_up, self._target(), self.key.text())
        self.run("Saving", work, lambda _: self._show_column(self.column.isChecked()))

    def _read_setting(self) -> None:
        self._saved = llm.current()

    def _target(self) -> llm.ModelServer:
        model = self.model.currentText().strip()
        return llm.ModelServer(
            text_of(self.address), model, self.timeout.value(), self.restricted.isChecked()
        )

    def _follow_fields(self) -> None:
        target, saved = None, self._saved
        with suppress(DeskError):
            target = llm.ModelServer(text_of(self.address), send_restricted=self.restricted.isChecked())
        kept = saved and target and saved.has_key and saved.address == target.address
        self.key.setPlaceholderText(
            "The key in the keyring"
            if kept
            else "If the server needs one. It is kept in the system keyring alone."
        )
        self.restricted.setEnabled(bool(target and target.is_here))
        self.notice.setText("\n".join(f"• {line}" for line in llm.notice(target)))

    def _list_models(self) -> None:
        def show(names: list[str]) -> None:
            typed = self.model.currentText()
            self.model.clear()
            self.model.addItems(names)
            self.model.setCurrentText(typed if typed in names or not names else names[0])
            self.result_note.say("" if names else "The server has no models.")

        self.run("Asking the server", partial(llm.models, self._target(), self.key.text()), show, close=False)

    def _try(self) -> None:
        def show(trial: llm.Trial) -> None:
            self.model.setCurrentText(trial.model)
            self.result_note.say(" ".join(trial.lines()))

        self.result_note.say("")
        self.run("Asking the model", partial(llm.try_out, self._target(), self.key.text()), show, close=False)

    def _show_question(self) -> None:
        desk, mention = self._session.desk, self._session.mention
        assert mention
        text = llm.question(desk, mention, self.restricted.isChecked())
        shown = Dialog(self, "What would be sent", width=760, height=420)
        shown.add_note(f"This is the whole question about “{mention.text}”. Showing it sends nothing.")
        view = shown.add(QPlainTextEdit(readOnly=True), grows=True)
        view.setAccessibleName("The question")
        view.setPlainText(text)
        shown.ask()

    def _turn_off(self) -> None:
        self.run("Turning off", lambda _: llm.turn_off(), lambda _: self._show_column(False))

    def _show_column(self, shown: bool) -> None:
        session = self._session
        session.ranker.forget_apart()
        if shown or self._had_column:  # a colleague's column stays
            session.change(partial(llm.show_column, session.desk, shown))
        session.show_afresh()
