"""From a key to its painted frame, in every view and scope, with the longest stall and the window's memory.

python -m benchmarks.keys DATA [ambiguous|list|every-concept|term|review|gold|articles|long|memory ...]

Each scene takes under a minute, and starts with empty caches. With no scene named, it runs the first six. It needs a
display, and the vocabulary `open` and the background `medline`. `benchmarks.full_text` has the keys in an article.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import psutil

from benchmarks import adjudication
from benchmarks.driving import (
    KNOWLEDGE,
    PAGE_SECONDS,
    keys,
    likely_digit,
    pause,
    press,
    ranked,
    scratch_home,
    settle,
    shown,
)
from benchmarks.long_document import joined
from benchmarks.measure import report
from wsd_desk import formats
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application, tasks
from wsd_desk.records import AnnotatedDocument
from wsd_desk.vocabulary import Highlights

KEYS = 60
ABSTRACTS = 200
LISTED = frozenset({"patient", "treatment", "dose", "blood", "pain", "renal", "seizure", "hypertension"})
SCOPES = {
    "ambiguous": Highlights(),
    "list": Highlights(wanted=LISTED),
    "every-concept": Highlights(every_concept=True),
}


def project(
    path: Path, documents: Iterable[AnnotatedDocument], scope: str = "ambiguous", as_gold: bool = False
) -> Path:
    with Desk.create(path, "curator-a", highlights=SCOPES[scope], **KNOWLEDGE) as desk:
        import_documents(desk, documents, "abstracts", as_gold=as_gold)
        desk.refresh()
    return path


def unlabelled(data: Path, count: int = ABSTRACTS) -> list[AnnotatedDocument]:
    return [AnnotatedDocument(each.document) for each in adjudication.corpus(data, count)]


def annotate(scope: str, data: Path, path: Path) -> None:
    with shown(
        project(path, unlabelled(data, 40 if scope == "every-concept" else ABSTRACTS), scope)
    ) as window:
        pause(1)
        keys("decide", lambda: likely_digit(window), KEYS, lambda: ranked(window), scope=scope)
        keys("skip", "Space", KEYS // 3, scope=scope)
        keys("next document", "PgDown", KEYS // 6, scope=scope)


def term(data: Path, path: Path) -> None:
    with shown(project(path, unlabelled(data), "list")) as window:
        window.show_term("patient")
        settle()
        keys("next line", "Down", 10, gap=PAGE_SECONDS)
        press("Home")
        keys("decide a line", "1", 15)
        keys("confirm a page", "Return", 10, lambda: window.terms.page.lines, PAGE_SECONDS)


def review(data: Path, path: Path) -> None:
    adjudication.make_project(path, adjudication.corpus(data, 60))
    adjudication.time_keys(path)


def gold(data: Path, path: Path) -> None:
    with shown(project(path, adjudication.corpus(data, ABSTRACTS), as_gold=True)) as window:
        window.show_view("Gold")
        settle()
        view = window.gold
        keys(
            "next concept",
            "Down",
            KEYS // 2,
            lambda: not tasks.busy(),
        )
        view.lines.setFocus()
        keys("next line", "Down", KEYS // 6)


def articles(data: Path, path: Path) -> None:
    """Go from one whole article to another, in the Annotate view and in the Term view."""
    files = sorted((data / "formats" / "pmc-jats").glob("*xml"))
    read = (next(formats.read(each, formats.Report(full_text=True))) for each in files)
    with shown(project(path, read, "every-concept")) as window:
        keys("next article", "PgDown", len(files) - 1, gap=2)
        window.use_queue("random")
        keys("decide, in random order", lambda: likely_digit(window), 10, gap=1)
        window.show_term(window.session.desk.lists.terms()[0].term)
        settle()
        keys("next line, in articles", "Down", 15, gap=PAGE_SECONDS)


def long(data: Path, path: Path) -> None:
    for characters in (100_000, 1_000_000):
        whole = joined(data, characters)
        with shown(project(path.with_stem(f"long-{characters}"), [whole], as_gold=True)) as window:
            pause(1)
            settle()
            keys("decide", lambda: likely_digit(window), KEYS // 3, characters=characters)
            keys("next mention", ".", KEYS // 6, characters=characters)


def memory(data: Path, path: Path) -> None:
    """Name this scene alone, since a process gives little memory back."""
    with shown(project(path, unlabelled(data))) as window:
        for decided in (100, 200, 300):
            keys("decide", lambda: likely_digit(window), 100, lambda: ranked(window), 0.1, decided=decided)
            pause(1)
            settle()
            pause(0.5)
            report("memory at rest", decided=decided, mib=psutil.Process().memory_info().rss >> 20)


SCENES: dict[str, Callable[[Path, Path], None]] = {scope: partial(annotate, scope) for scope in SCOPES}
SCENES |= {scene.__name__: scene for scene in (term, review, gold, articles, long, memory)}

if __name__ == "__main__":
    program = application.prepare()
    for name in sys.argv[2:] or list(SCENES)[:6]:
        with scratch_home() as scratch:
            SCENES[name](Path(sys.argv[1]), scratch / f"{name}.wsd")
