"""What a key costs in a whole article, as the CPU time of the window's thread.

python -m benchmarks.full_text DATA [default|every-concept ...]

It needs a display, and the vocabulary `open` and the background `medline`.
"""

import sys
import time
from pathlib import Path

from benchmarks.driving import KNOWLEDGE, keys, likely_digit, pause, scratch_home, settle, shown
from benchmarks.measure import report
from wsd_desk import formats
from wsd_desk.desk import Choice, Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.gui import application
from wsd_desk.gui.annotate import deciding
from wsd_desk.records import AnnotatedDocument
from wsd_desk.vocabulary import Highlights

ARTICLE = "formats/pmc-jats/PMC6949206.xml"  # the longest of the six
KEYS = 20
DECIDED = 0.8  # of the mentions, late in the work


def measure(path: Path, article: AnnotatedDocument, scope: str) -> None:
    with Desk.create(
        path, "curator-a", highlights=Highlights(every_concept=scope != "default"), **KNOWLEDGE
    ) as desk:
        import_documents(desk, [article], "article")
        desk.refresh()
        mentions = desk.mentions(article.document)
    size = {"scope": scope, "characters": len(article.document.text), "marks": len(mentions)}
    began = time.process_time()
    with shown(path) as window:
        report("open the window, until it is idle", cpu_s=round(time.process_time() - began, 1), **size)
        view, desk = window.annotate, window.session.desk
        pause(1)  # to read the first mention
        keys("next mention", ".", KEYS // 2, **size)
        keys("decide", lambda: likely_digit(window), KEYS, **size)
        if not article.document.metadata.get("sections"):
            return
        keys("next section", "Ctrl+PgDown", KEYS // 2, **size)
        done = mentions[: int(DECIDED * len(mentions))]
        desk.decide([Choice(m, m.candidates[:1], "any" if m.candidates else "none") for m in done], "bulk")
        view.go_to(mentions[len(done)].key)
        pause(1)
        settle()
        keys("decide, late in the work", lambda: likely_digit(window), KEYS, **size)
        pause(1)
        settle()
        pause(deciding.GLANCE_SECONDS)
        keys("confirm what was seen", "Ctrl+Return", 1, **size)


if __name__ == "__main__":
    program = application.prepare()
    with scratch_home() as scratch:
        for name in sys.argv[2:] or ("default", "every-concept"):
            for whole in (False, True):
                read = next(formats.read(Path(sys.argv[1], ARTICLE), formats.Report(full_text=whole)))
                measure(scratch / f"{name}-{whole}.wsd", read, name)
