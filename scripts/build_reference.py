"""Build resources/reference.npz from MedMentions' development split: `python -m scripts.build_reference DATA`.

Run it again whenever the normalisation of terms changes.
"""

import sys
from pathlib import Path

from wsd_desk import formats
from wsd_desk.linking.reference import SHIPPED, Reference
from wsd_desk.records import GoldDocument, Label


def medmentions(data: Path) -> Reference:
    read = formats.read(data / "corpora/medmentions-dev.pubtator.gz", formats.Report())
    documents = (
        GoldDocument(each.document, tuple(Label(a.mention, a.decision.concepts) for a in each.answers))
        for each in read
    )
    return Reference.of(documents, "MedMentions")


if __name__ == "__main__":
    medmentions(Path(sys.argv[1])).save(SHIPPED)
