"""A user sets up and tries the language model here. The setting is theirs, and no project holds it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from wsd_desk.desk import columns
from wsd_desk.desk.desk import Desk
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.files import keys
from wsd_desk.methods import registry
from wsd_desk.methods.llm import cache, consent, server
from wsd_desk.methods.llm.chat import Chat, ServerRefusal
from wsd_desk.methods.llm.question import question_for
from wsd_desk.methods.llm.server import KEY_VARIABLE, MAX_TIMEOUT, TIMEOUT, ModelServer
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Concept, Definition, Document, Mention

__all__ = [
    "KEY_VARIABLE",
    "MAX_TIMEOUT",
    "TIMEOUT",
    "ModelServer",
    "Trial",
    "current",
    "has_column",
    "kept_answers",
    "models",
    "notice",
    "question",
    "set_up",
    "show_column",
    "try_out",
    "turn_off",
]

_SAMPLE_SENSES = {
    "weather": Concept("weather", "Low temperature", definitions=(Definition("A lack of heat."),)),
    "illness": Concept("illness", "Common cold", definitions=(Definition("A viral infection of the nose."),)),
}
_SAMPLE = Mention(Document("Rats kept in the cold shivered."), ((17, 21),), "cold", tuple(_SAMPLE_SENSES))


@dataclass(frozen=True, slots=True)
class Trial:
    """A trial is a model's answer about a made-up sentence. It shows that the server works, not that it is right."""

    model: str
    choice: str
    reason: str
    seconds: float

    def lines(self) -> list[str]:
        asked = (
            f"Asked about “{_SAMPLE.in_context()}”, {self.model} chose {self.choice} in {self.seconds:.1f} s."
        )
        return [asked, f"It says “{self.reason}”" if self.reason else "It gave no reason."]


def current() -> ModelServer | None:
    """Return this user's server, if one is set."""
    return server.load()


def set_up(target: ModelServer, key: str = "", progress: Progress = silent) -> ModelServer:
    """Make a server this user's. A key goes to the system keyring, and one that was kept for this address stays.

    If `target` names no model, the server is asked for its only one.
    """
    key, old = _checked(target).checked_key(key), _usable()
    target = _with_model(target, key, progress)
    if key and not keys.keep(target.key_entry, key):
        raise DeskError(
            f"This computer has no system keyring that works, so nothing was saved. Put the key in {KEY_VARIABLE}."
        )
    same = bool(old and old.address == target.address and old.has_key)
    if old and old.has_key and not same:
        keys.forget(old.key_entry)
    server.save(target := replace(target, has_key=bool(key) or same))
    return target


def turn_off() -> None:
    """Forget the address, the key, the kept answers and where the column was chosen. Nothing is sent after that."""
    old = _usable()
    server.save(None)
    cache.clear()
    consent.withdraw_all()
    if old and old.has_key:
        keys.forget(old.key_entry)


def kept_answers() -> int:
    """Count the answers that need not be asked for again."""
    return cache.count()


def models(target: ModelServer | None = None, key: str = "", progress: Progress = silent) -> list[str]:
    """Ask a server, by default this user's, for the names of its models."""
    with _talking(target, key) as chat:
        return chat.models(progress)


def try_out(target: ModelServer | None = None, key: str = "", progress: Progress = silent) -> Trial:
    """Ask a server, by default this user's, about a made-up sentence. Nothing of any project is sent."""
    asked = question_for(_SAMPLE, _SAMPLE_SENSES.__getitem__, len(_SAMPLE.document.text))
    with _talking(target and _with_model(target, key, progress), key) as chat:
        started = time.monotonic()
        choice, reason = chat.ask(asked, progress)
    name = _SAMPLE_SENSES[asked.senses[choice - 1][0]].name if choice else "neither sense"
    return Trial(chat.server.model, name, reason, time.monotonic() - started)


def question(desk: Desk, mention: Mention, send_restricted: bool | None = None) -> str:
    """Return, word for word, what would be sent about a mention, by default to this user's server."""
    if desk.is_blind(mention):
        raise DeskError("This mention is served blind, so the model is not asked about it.")
    spec = next((spec for spec in desk.settings.columns if not registry.unasked(spec)), registry.LLM)
    if send_restricted is None:
        send_restricted = bool((target := current()) and target.send_restricted)
    method = registry.create(spec, desk.knowledge()).inner
    return method.question(desk.candidates.completed(mention), send_restricted).text


def notice(target: ModelServer | None) -> list[str]:
    """Say what is sent, where and when."""
    where = "the server"
    if target:
        way = "on this computer" if target.is_here else "on another machine"
        where = f"{target.address}, {way}{'' if target.is_private else ' and unencrypted'}"
    restricted = "are sent too" if target and target.send_restricted else "are left out"
    return [
        f"For each mention, this goes to {where}: the text around it (1,000 characters a side by default), "
        "and its candidates' names, semantic types and definitions.",
        f"Names and definitions from restricted sources {restricted}. Decisions, notes and curators' names "
        "are never sent.",
        "The window asks about the mention at hand and the next, unless they are blind, in a project where you "
        "have chosen the llm column. suggest and evaluate ask only if llm is named.",
    ]


def has_column(desk: Desk) -> bool:
    """Tell whether a project shows the model's answers, by this user's choice."""
    is_there = not all(map(registry.unasked, desk.settings.columns))
    return is_there and consent.is_given(desk.path, desk.project.secret)


def show_column(desk: Desk, shown: bool = True) -> None:
    """Show the model's answers beside the other methods' or, if not `shown`, take its columns away.

    A column that came with the project asks the model only after this.
    """
    others = tuple(filter(registry.unasked, desk.settings.columns))
    if not shown:
        columns.set_columns(desk, others or [desk.settings.suggestion])
    elif others == desk.settings.columns:
        columns.set_columns(desk, [*others, registry.LLM])
    else:
        consent.give(desk.path, desk.project.secret)


def _checked(target: ModelServer) -> ModelServer:
    if not isinstance(target, ModelServer):
        raise DeskError(f"This takes a `ModelServer(address, model)`, not {type(target).__name__}.")
    return target


def _usable() -> ModelServer | None:
    with suppress(DeskError):  # a damaged setting is about to be replaced
        return current()
    return None


def _with_model(target: ModelServer, key: str, progress: Progress) -> ModelServer:
    if _checked(target).model:
        return target
    if len(names := models(target, key, progress)) != 1:
        listed = ", ".join(names[:20]) + ", …" * (len(names) > 20)
        raise DeskError(f"Name the model. {target.address} has: {listed or 'none'}.")
    return replace(target, model=names[0])


@contextmanager
def _talking(target: ModelServer | None, key: str) -> Iterator[Chat]:
    """Give a chat whose errors name the server, and have its own words."""
    if not (target := _checked(target) if target else current()):
        raise DeskError("No language model is set up. Use `wsd-desk llm set`, or Methods ▸ Language Model.")
    if (old := _usable()) and old.address == target.address:
        target = replace(target, has_key=old.has_key)
    chat = Chat(target, target.checked_key(key) or target.key())
    try:
        yield chat
    except Cancelled:
        raise
    except DeskError as error:
        words = f" It says “{error.words}”" if isinstance(error, ServerRefusal) and error.words else ""
        raise DeskError(f"{target.address}: {error}.{words}") from None
