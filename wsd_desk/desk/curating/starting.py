"""A curator starts a project from the vocabularies and backgrounds that this computer has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from shlex import quote

from wsd_desk.background.info import BackgroundInfo
from wsd_desk.desk.backgrounds import list_backgrounds
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.vocabularies import list_vocabularies, open_vocabulary
from wsd_desk.errors import DeskError
from wsd_desk.paths import STARTER
from wsd_desk.phrases import counted
from wsd_desk.vocabulary import Highlights
from wsd_desk.vocabulary.about import VocabularyInfo

Backgrounds = Mapping[str, BackgroundInfo]


def usable_resources() -> tuple[Mapping[str, VocabularyInfo], Backgrounds]:
    """Describe the vocabularies and the backgrounds by name, each starting with the starter."""
    return {each.name: each.info for each in list_vocabularies() if each.info}, _usable_backgrounds()


def _usable_backgrounds() -> Backgrounds:
    return {each.name: each.info for each in list_backgrounds() if each.info}


def background_for(vocabulary: str, backgrounds: Backgrounds) -> str:
    """Choose the largest background that was built with a vocabulary, or else the largest. The starter has its own."""
    if vocabulary == STARTER:
        return STARTER

    def merit(name: str) -> tuple[bool, int, bool]:
        own = name != STARTER  # the starter was built elsewhere, where a name may mean another vocabulary
        return own and backgrounds[name].vocabulary == vocabulary, backgrounds[name].citations, own

    return max(backgrounds, key=merit)


def background_to_offer(desk: Desk) -> BackgroundInfo | None:
    """Find the background for a project's newly chosen vocabulary, unless the project's was built with that."""
    vocabulary, current = desk.settings.vocabulary, desk.settings.background
    backgrounds = _usable_backgrounds()
    name = background_for(vocabulary, backgrounds)
    suits = current != STARTER and current in backgrounds and backgrounds[current].vocabulary == vocabulary
    fallback = name == STARTER != vocabulary
    return None if suits or fallback or name == current else replace(backgrounds[name], name=name)


def offer_text(offered: BackgroundInfo, desk: Desk) -> str:
    """Say why a background is offered."""
    vocabulary = desk.settings.vocabulary
    own = vocabulary in (STARTER, offered.vocabulary)
    why = f"was built with “{vocabulary}”" if own else "is the largest on this computer"
    return (
        f"The background “{offered.name}” {why}, and has learned from {counted(offered.citations, 'citation')}. "
        f"The project has “{desk.settings.background}”."
    )


def background_advice(desk: Desk) -> str:
    """Tell a user of the commands of the background for a newly chosen vocabulary, if there is one to offer."""
    found = background_to_offer(desk)
    return f"{offer_text(found, desk)} `import --background {quote(found.name)}` changes it." if found else ""


def start_project(
    path: Path, vocabulary: str, background: str, every_concept: bool, wanted: Sequence[str]
) -> Path:
    """Create a project, and return its path, which ends in `.wsd`. No file is ever replaced."""
    if not path.name or path.is_dir():
        raise DeskError(f"{path} is a folder. Add a name for the project.")
    path = path if path.suffix.lower() == ".wsd" else path.with_name(f"{path.name}.wsd")
    if path.exists():
        raise DeskError(f"{path} already exists, and may hold somebody's decisions. Choose another name.")
    terms = frozenset(map(open_vocabulary(vocabulary).term, wanted) if wanted else ())
    scope = Highlights(every_concept=every_concept, wanted=terms)
    Desk.create(path, vocabulary=vocabulary, background=background, highlights=scope).close()
    return path
