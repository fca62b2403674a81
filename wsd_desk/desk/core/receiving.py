"""What a user brings is looked at here, and given a project to go into."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wsd_desk import formats
from wsd_desk.desk.desk import Desk
from wsd_desk.files.streams import GUESSED
from wsd_desk.formats.source import BODY_LEFT_OUT
from wsd_desk.paths import home, path_key

MAX_GLANCED = 50  # documents of each file, and files
_SAMPLE_WORDS = 12


class Glance(NamedTuple):
    """This says whether documents have annotations, and bodies that come in only as full texts."""

    annotations: bool
    bodies: bool
    guessed: bool
    """This is true if the encoding of a file is only a guess."""
    sample: str
    """These are some words with letters that depend on the encoding."""


def glance(brought: Sequence[Path] | str, encoding: str = "") -> Glance:
    """Look at the first documents of files or pasted text. An unknown format is an error."""
    report = formats.Report(encoding)
    if isinstance(brought, str):
        readings = [formats.read_text(brought, report)]
    else:
        readings = [formats.read(path, report) for path in brought[:MAX_GLANCED]]
    annotated, words = False, list[str]()
    try:
        for each in (each for documents in readings for each in islice(documents, MAX_GLANCED)):
            if len(words) < _SAMPLE_WORDS:
                words += [word[:30] for word in each.document.text.split() if not word.isascii()]
            if annotated := bool(each.answers):
                break
    except formats.NeedsTexts:  # which the project may have
        annotated = True
    guessed = any(remark.detail == GUESSED for remarks in report.remarks.values() for remark in remarks)
    annotated |= formats.WITHOUT_TEXTS in report.counts
    return Glance(annotated, BODY_LEFT_OUT in report.counts, guessed, " ".join(words[:_SAMPLE_WORDS]))


@contextmanager
def receiving(
    project: Path,
    vocabulary: str | None = None,
    background: str | None = None,
    tell: Callable[[str], object] = lambda _: None,
) -> Iterator[Desk]:
    """Open a project to import into, creating it if need be.

    If the block fails, a new project is not left behind and an old one is as it was. If it succeeds, an old
    project adopts the vocabulary and background named, and `tell` is given a sentence on each change, and
    on the background that suits a newly chosen vocabulary.
    """
    new = not project.exists()
    with (Desk.create if new else Desk.open)(project, vocabulary=vocabulary, background=background) as desk:
        try:
            yield desk
        except BaseException:
            if new and not desk.project.live() - {""}:
                desk.close()
                project.unlink(missing_ok=True)
            raise
    if not (vocabulary or background) or (new and background):
        return
    from wsd_desk.desk.curating.starting import background_advice
    from wsd_desk.desk.releases import move_project

    with Desk.open(project) as desk:
        if background not in (None, desk.settings.background):
            desk.configure(background=background)
            tell(f"The project's background is now “{background}”.")
        moves = vocabulary not in (None, "", desk.settings.vocabulary)
        if vocabulary and moves:
            flagged = len(move_project(desk, vocabulary).to_review)
            tell(
                f"The project's vocabulary is now “{vocabulary}”. Decisions flagged for review: {flagged:,}."
            )
        if (new or moves) and not background and (advice := background_advice(desk)):
            tell(advice)


def project_for(documents: Path | None, vocabulary: str | None = None, background: str | None = None) -> Path:
    """Return the project in the data folder for a file of documents, or for loose ones, making it if need be.

    A file of no known format is refused before a project is made for it.
    """
    if documents:
        glance([documents])
        name = documents.resolve().name.split(".")[0] or "Documents"
        path = home(f"projects/{path_key(documents)}") / f"{name}.wsd"
    else:
        path = home("projects") / "My documents.wsd"
    if not path.exists():
        Desk.create(path, vocabulary=vocabulary, background=background).close()
    return path
