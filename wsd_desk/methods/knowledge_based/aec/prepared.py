"""The samples of the commonest terms' senses are searched for ahead, and stored with the pair's profiles."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from wsd_desk.methods.fused.stored import ProfileStore
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.search import Sample, Sense, samples
from wsd_desk.progress import Progress

CITATIONS = 100
"""Each sense gets so many citations, as in the paper."""
_SPARE = 5  # citations, to take the place of a mention's own
_SIZE = CITATIONS + _SPARE
_VERSION = 1  # of the queries and the samples


def prepared_rows(
    knowledge: Knowledge, senses: Sequence[Sense], progress: Progress
) -> Iterator[tuple[bytes, bytes]]:
    """Yield the key and the packed sample of each sense. A background without an index has none."""
    if knowledge.background.index is not None:
        for sense, sample in zip(senses, samples(knowledge, senses, _SIZE, progress), strict=True):
            numbers = np.concatenate([[sample.hits, sample.quoted], sample.citations])
            yield _key(sense), zlib.compress(numbers.astype("<i4").tobytes(), 0)


def sampled(knowledge: Knowledge, senses: Sequence[Sense], limit: int = CITATIONS) -> list[Sample]:
    """Return the senses' samples, and search the background's index at once for all that are not prepared."""
    keys, size, found = list(map(_key, senses)), limit + _SPARE, {}
    if size <= _SIZE and not len(knowledge.excluded_citations):
        stored = knowledge.shared(_store).read_with(_unpacked, keys)
        found = {key: each._replace(citations=each.citations[:size]) for key, each in stored.items()}
    if new := {key: sense for key, sense in zip(keys, senses, strict=True) if key not in found}:
        found.update(zip(new, samples(knowledge, list(new.values()), size), strict=True))
    return [found[key] for key in keys]


def _store(knowledge: Knowledge) -> ProfileStore:
    return ProfileStore(knowledge.vocabulary, knowledge.background)


def _key(sense: Sense) -> bytes:
    return ascii(("aec", _VERSION, *sense)).encode()


def _unpacked(stored: bytes) -> Sample:
    reader = zlib.decompressobj()
    numbers = np.frombuffer(reader.decompress(stored, 4 * (_SIZE + 3)), "<i4")
    if not reader.eof:
        raise ValueError("The sample is cut short.")
    hits, quoted = numbers[:2].tolist()
    return Sample(numbers[2:], hits, bool(quoted))
