"""A summary is a small background of aggregate statistics only, made from a full one. The starter is one."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from wsd_desk.background.index import WordCounts
from wsd_desk.background.journals import save_descriptor_counts
from wsd_desk.background.merging import save_spellings
from wsd_desk.background.sample import save_topics
from wsd_desk.background.storage import load, save, writing
from wsd_desk.background.store import Background, pack_counts

_WORDS = 30_000
_VECTORS = 15_000
_TOPIC_WORDS, _TOPICS = 20_000, 160
_DESCRIPTOR_WORDS = 9_000
MIN_DEFINITIONS = 2


def summarise(
    full: Background, senses: Iterable[tuple[str, str, WordCounts]], name: str, folder: Path
) -> None:
    """Write the statistics of the commonest words, and each kind of word counts that is given for a concept."""
    folder.mkdir()
    spellings = np.array(load(full.path, "spellings")[:_WORDS].tolist())
    save_spellings(folder, spellings)
    vectors = full.vectors[:_VECTORS].astype(float)
    scale = 127 / (np.quantile(abs(vectors), 0.9995) or 1)
    save(
        folder,
        word_counts=full.word_counts[:_WORDS].astype(np.int32),
        document_counts=full.document_counts[:_WORDS].astype(np.int32),
        idf=full.idf[:_WORDS],
        content=full.content[:_WORDS],
        vectors=np.round(vectors * scale).clip(-127, 127).astype(np.int8),
        pmids=np.sort(full.pmids),
        related_starts=load(full.path, "related_starts").astype(np.int32),
        related_headings=load(full.path, "related_headings"),
        related_npmi=load(full.path, "related_npmi").astype(np.float16),
    )
    save_topics(folder, full.topics_of(np.arange(min(_TOPIC_WORDS, len(full.topics))))[:, :_TOPICS])
    save_descriptor_counts(folder, full.descriptor_counts(np.arange(_DESCRIPTOR_WORDS)).astype(np.uint32))
    with writing(folder) as database:
        database.insert("headings", enumerate(full.headings))
        database.insert("descriptors", ((n, *d) for n, d in enumerate(full.descriptors.items())))
        database.insert("journals", full.journals())
        database.insert("long_forms", full.abbreviations(MIN_DEFINITIONS))
        packed = bytearray()
        for concept, kind, (ids, counts, citations) in senses:
            own = pack_counts(ids[ids < _WORDS], counts[ids < _WORDS])
            row = concept, kind, int(citations), len(packed), len(own)
            database.insert("senses", [row])
            packed += own
        save(folder, senses=np.frombuffer(packed, np.uint8))
        database.compact()
    contents = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.iterdir())))
    parts = tuple(sorted(full.parts - {"index"} | {"senses"}))
    replace(full.info, name=name, fingerprint=contents.hexdigest()[:16], parts=parts).write(folder)
