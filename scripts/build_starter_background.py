"""Build resources/background from PubMed citations and the starter vocabulary.

    python -m scripts.build_starter_background DATA [BACKGROUND]

BACKGROUND names one that is already built from DATA/medline with the default settings.
"""

import sys
import tempfile
from collections import ChainMap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wsd_desk.background import Background, WordCounts
from wsd_desk.background.build import Recipe, build
from wsd_desk.background.summary import summarise
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.bags import top_k
from wsd_desk.methods.fused.examples import aggregates
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.examples import from_index, kind_for
from wsd_desk.paths import RESOURCES, STARTER

AEC_WORDS = 250


def senses(knowledge: Knowledge) -> Iterator[tuple[str, str, WordCounts]]:
    """What `fused` and `aec` would draw from the citations for each sense of the starter's terms."""
    vocabulary = knowledge.vocabulary
    fused = cache(lambda term: aggregates(knowledge, term, vocabulary.senses(term)))
    for concept in vocabulary.concepts_named_by("STARTER"):
        terms = [vocabulary.term(name.text) for name in concept.names if name.source == "STARTER"]
        kinds = ChainMap(*(fused(term).get(concept.id, {}) for term in terms))
        yield from ((concept.id, kind, counts) for kind, counts in sorted(kinds.items()))
        for kind, term in {kind_for(term): term for term in terms}.items():
            counts = from_index(knowledge, term, concept.id).counts
            yield concept.id, kind, top_k(counts, knowledge.background.word_baseline, AEC_WORDS)


def main(data: str, built: str = "") -> None:
    medline = Path(data, "medline")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if not built:
            recipe = Recipe(sorted(medline.glob("*.xml.gz")), journals=medline / "journal-descriptors.tsv")
            build(recipe, Path(scratch, "full"), Path(scratch, "work"))
        full = open_background(built) if built else Background(Path(scratch, "full"))
        with atomic_write(RESOURCES / "background", overwrite=True) as folder:
            summarise(full, senses(Knowledge(open_vocabulary(), full)), STARTER, folder)
    print(f"{sum(path.stat().st_size for path in (RESOURCES / 'background').iterdir()):,} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
