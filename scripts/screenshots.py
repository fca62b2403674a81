"""Takes the manual's screenshots of the demo's invented abstracts: `python -m scripts.screenshots`.

It needs a display of at least 1366×768. The decisions in the pictures are model-labelled.
"""

import os
import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from wsd_desk.desk import Desk
from wsd_desk.desk.curating.editing import moved_span
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_files
from wsd_desk.gui import application, preferences, tasks
from wsd_desk.gui.window import Window
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Mention

DOCS = Path(__file__).parent.parent / "docs"
COLD, CHILL, SOCIETY, LAB = "Common Cold", "Cold Temperature", "Culture", "Laboratory Culture"
VERB, ELECTRODE, PUMP = "Lead (to result in)", "Electrode Lead", "Analgesia, Patient-Controlled"
GOLD = {
    "cold": [COLD, CHILL, COLD, COLD, CHILL, CHILL, CHILL, CHILL],
    "lead": ["Lead", VERB, "Lead", ELECTRODE, VERB, ELECTRODE],
    "culture": [LAB, SOCIETY, LAB, SOCIETY, SOCIETY, SOCIETY],
    "MS": 2 * ["Multiple Sclerosis"] + 2 * ["Mass Spectrometry"] + 2 * ["Mitral Valve Stenosis"],
    "PCA": [PUMP, PUMP, PUMP, "Principal Component Analysis"],
    "CA": ["Calcium", "Calcium", "California"],
}
SLIPS = {("cold", 1): COLD, ("culture", 0): "Cell Culture Techniques"}
OTHER_SLIPS = {
    ("cold", 4): COLD,
    ("culture", 0): SOCIETY,
    ("lead", 1): "Lead",
    ("MS", 4): "Multiple Sclerosis",
}


def settle(seconds: float = 1) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end or tasks.busy():
        QCoreApplication.processEvents()
        time.sleep(0.02)


def shoot(window: QWidget, name: str) -> None:
    settle(2)
    window.grab().save(str(DOCS / name))
    with Image.open(DOCS / name) as picture:  # a palette makes the file a quarter of the size
        reduced = picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)
    reduced.save(DOCS / name, optimize=True)


def opened(path: Path) -> Window:
    desk = Desk.create(path)
    desk.curator = "curator-a"
    import_files(desk, [RESOURCES / "demo.xml"])
    desk.refresh()
    window = Window(desk)
    window.resize(1366, 768)
    window.show()
    settle()
    return window


def decide(
    desk: Desk, curator: str, instead: dict[tuple[str, int], str], before: Mention | None = None
) -> None:
    """Give the answers of `GOLD`, in all the documents or in one up to a mention."""
    desk.curator = curator
    for term, names in GOLD.items():
        for place, (mention, name) in enumerate(zip(desk.lists.term_mentions(term), names, strict=True)):
            ids = {desk.concept_name(concept): concept for concept in mention.candidates}
            if not before or (mention.document == before.document and mention.start < before.start):
                desk.decide(Choice(mention, (ids[instead.get((term, place), name)],)))


def main(home: Path) -> None:
    preferences.put(theme="light")
    application.prepare()
    window = opened(home / "first.wsd")
    view, mention = window.annotate, window.session.desk.lists.term_mentions("cold")[2]
    view.pane.switch_list()
    decide(window.session.desk, "curator-a", {}, before=mention)
    view.go_to(mention.key)
    shoot(window, "screenshot.png")
    window.close()

    window = opened(home / "gold.wsd")
    desk = window.session.desk
    decide(desk, "curator-b", {})
    window.show_view("Evaluate")
    shoot(window, "evaluate.png")
    window.show_view("Gold")
    shoot(window, "gold.png")
    window.show_view("Annotate")
    decide(desk, "curator-a", SLIPS)
    decide(desk, "curator-c", OTHER_SLIPS)
    desk.resize(wider := desk.lists.term_mentions("culture")[2], moved_span(wider, -1, 0) or wider.spans[0])
    desk.curator = "curator-a"
    desk.note(desk.lists.term_mentions("cold")[1], "Not sure: the title is about the illness.")
    desk.curator = "lead"
    window.session.show_afresh()
    window.show_view("Review")
    shoot(window, "review.png")
    window.close()
    for closing in (thread for thread in threading.enumerate() if thread.name == "closing"):
        closing.join()


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["WSD_DESK_HOME"] = folder
        main(Path(folder))
