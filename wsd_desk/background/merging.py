"""The reduce step turns chunks into one numbered corpus with its counts. One chunk is in memory at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import compress, repeat
from pathlib import Path

import numpy as np

from wsd_desk.background.journals import DescriptorCounts
from wsd_desk.background.mapping import Chunk
from wsd_desk.background.storage import appending, save, writing
from wsd_desk.background.store import MAX_WORD_BYTES
from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress
from wsd_desk.ragged import offsets, tally
from wsd_desk.text.stems import is_content

MAX_WORDS = 1_000_000
"""Only the commonest words get an id."""

_COLUMNS = {
    "words": np.int32,
    "word_starts": np.int64,
    "headings": np.int32,
    "heading_starts": np.int64,
    "pmids": np.int32,
}


def merge(
    chunks: Sequence[Chunk], journals: Sequence[tuple[str, str]], folder: Path, progress: Progress
) -> None:
    """Write the words with their counts, the citations that stand, their headings and their long forms."""
    live = _live_records(chunks, progress)
    ids = _number_words(chunks, live, progress)
    content = np.fromiter(map(is_content, ids), bool, len(ids))
    if not content.any():
        raise DeskError("The files hold no citation with a title or an abstract. Give PubMed XML.")
    word_counts, document_counts = np.zeros((2, len(ids)), np.int64)
    descriptors = DescriptorCounts(journals, content)
    headings: dict[str, int] = {}
    citations = 0
    with ExitStack() as stack:
        database = stack.enter_context(writing(folder))
        add = {name: stack.enter_context(appending(folder, name, kind)) for name, kind in _COLUMNS.items()}
        ends = {"word_starts": 0, "heading_starts": 0}
        for name in ends:
            add[name]([0])
        for chunk, keep in _live_chunks(chunks, live, "Merging citations", progress):
            renumbered = np.fromiter(map(ids.get, chunk.spellings(), repeat(-1)), np.int32)
            tokens, lengths = renumbered[_tokens(chunk, keep)], chunk.array("lengths")[keep]
            titles, in_journals, indexing, defined = zip(*compress(chunk.details(), keep), strict=True)
            add["words"](tokens)
            add["headings"]([headings.setdefault(id_, len(headings)) for own in indexing for id_ in own])
            for name, sizes in ("word_starts", lengths), ("heading_starts", list(map(len, indexing))):
                bounds = ends[name] + offsets(sizes)
                add[name](bounds[1:])
                ends[name] = bounds[-1]
            add["pmids"](chunk.array("pmids")[keep])

            members, distinct, _ = tally(tokens, lengths)
            word_counts += np.bincount(tokens[tokens >= 0], minlength=len(ids))
            document_counts += np.bincount(distinct, minlength=len(ids))
            descriptors.add(in_journals, members, distinct)
            database.insert("titles", enumerate(titles, citations))
            numbered = enumerate(defined, citations)
            database.insert("definitions", ((*pair, number) for number, pairs in numbered for pair in pairs))
            citations += len(lengths)
        progress("Collecting abbreviations", 0, 0)
        database.insert("headings", enumerate(f"MESH:{id_}" for id_ in headings))
        database.count_long_forms()
        descriptors.write(folder, database)
    save_spellings(folder, np.array([word.encode() for word in ids]))
    idf = np.log((1 + citations) / document_counts).astype(np.float32)
    save(folder, word_counts=word_counts, document_counts=document_counts, idf=idf, content=content)


def save_spellings(folder: Path, spellings: np.ndarray) -> None:
    save(folder, spellings=spellings, spelling_order=np.argsort(spellings).astype(np.int64))


def _live_records(chunks: Sequence[Chunk], progress: Progress) -> list[np.ndarray]:
    """Return each chunk's bit mask of the records that have words and are the last with their PMID."""
    seen = np.zeros(1 + max((chunk.array("pmids").max() for chunk in chunks), default=0), bool)
    live = []
    for done, chunk in enumerate(reversed(chunks)):
        progress("Applying updates", done, len(chunks))
        pmids = chunk.array("pmids")
        last = np.zeros(len(pmids), bool)
        last[len(pmids) - 1 - np.unique(pmids[::-1], return_index=True)[1]] = True
        live.append(np.packbits(last & ~seen[pmids] & (chunk.array("lengths") > 0)))
        seen[pmids] = True
    return live[::-1]


def _live_chunks(
    chunks: Sequence[Chunk], live: Sequence[np.ndarray], stage: str, progress: Progress
) -> Iterator[tuple[Chunk, np.ndarray]]:
    for done, (chunk, bits) in enumerate(zip(chunks, live, strict=True)):
        progress(stage, done, len(chunks))
        if bits.any():
            yield chunk, np.unpackbits(bits, count=len(chunk.array("pmids"))).astype(bool)


def _tokens(chunk: Chunk, keep: np.ndarray) -> np.ndarray:
    return chunk.array("tokens")[np.repeat(keep, chunk.array("lengths"))]


def _number_words(chunks: Sequence[Chunk], live: Sequence[np.ndarray], progress: Progress) -> dict[str, int]:
    """Give each word an id, commonest first. The rarest are forgotten whenever there are too many."""
    counts: Counter[str] = Counter()
    for chunk, keep in _live_chunks(chunks, live, "Counting words", progress):
        for word, count in zip(chunk.spellings(), np.bincount(_tokens(chunk, keep)).tolist(), strict=False):
            if count and len(word.encode()) <= MAX_WORD_BYTES:
                counts[word] += count
        if len(counts) > 2 * MAX_WORDS:
            counts = Counter(dict(counts.most_common()[:MAX_WORDS]))
    ranked = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    return {word: number for number, word in enumerate(ranked[:MAX_WORDS])}
