"""Reference gold is other people's labels, kept as counts and features without their sentences."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from hashlib import blake2b
from math import log
from pathlib import Path
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
import orjson

from wsd_desk.paths import RESOURCES
from wsd_desk.ragged import offsets
from wsd_desk.records import ConceptId, Document, GoldDocument, Mention
from wsd_desk.text.abbreviations import is_abbreviation
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import tokenize, words
from wsd_desk.vocabulary.terms import cached_term

SHIPPED = RESOURCES / "reference.npz"
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_MAX_TITLE_CASE = 5  # characters of a short form such as "Dox"
_DOCUMENT_WORDS = 50  # the most telling ones stand for a document's subject


class Use(NamedTuple):
    """A use is one label of a term. Its form and the words on each side of it are hashed."""

    document: str
    concept: ConceptId
    form: int
    left: int
    right: int


def written_term(mention: Mention) -> str:
    """Return the term under which a reference keeps a mention. An imported mention's own may be any string."""
    return cached_term(mention.text)


def long_term(mention: Mention) -> str:
    """Return the term of the long form that the text gives a mention, or "" if it gives none."""
    written = mention.text
    if written.islower() or (len(written) > _MAX_TITLE_CASE and not is_abbreviation(written)):
        return ""  # which spares most labels a search of their document
    long = long_form(mention.document.text, (mention.start, mention.end))
    return cached_term(long) if long else ""


def form_of(mention: Mention) -> int:
    """Hash what tells a term's mentions apart at sight: the long form, or else the inflection and capitals."""
    written = mention.text
    return _hashed(long_term(mention) or (written if is_abbreviation(written) else written.lower()))


def neighbours(text: str, start: int, end: int) -> tuple[int, int]:
    """Hash the word or sign on each side of a span. A hyphen is passed over, and all numbers are alike."""
    sides = text[max(0, start - 40) : start].rstrip("- "), text[end : end + 40].lstrip("- ")
    hashes = []
    for side, at in zip(sides, (-1, 0), strict=True):
        word = words(side)[at] if side and side[at].isalnum() else side and side[at]
        hashes.append(_hashed("0" if word.isdigit() else word))
    return hashes[0], hashes[1]


def fingerprint(text: str) -> str:
    """Identify a text by its letters and digits, however they are spaced and punctuated."""
    return blake2b(text.encode(errors="replace").lower().translate(None, _SIGNS), digest_size=8).hexdigest()


def document_key(document: Document) -> str:
    """Return a document's PMID, or else its fingerprint."""
    return document.id if document.id.isdecimal() else fingerprint(document.text)


@dataclass(frozen=True, eq=False)
class Labels:
    """These arrays hold a reference. `uses` has a row for each label, in the order of the terms' keys."""

    documents: np.ndarray
    fingerprints: np.ndarray
    concepts: np.ndarray
    terms: np.ndarray
    term_starts: np.ndarray
    uses: np.ndarray
    """The columns are those of `Use`, with the document and the concept as positions."""
    words: np.ndarray
    word_starts: np.ndarray
    document_words: np.ndarray

    @cached_property
    def keys(self) -> list[str]:
        return _decoded(self.documents)

    @cached_property
    def by_fingerprint(self) -> dict[str, str]:
        return dict(zip(_decoded(self.fingerprints), self.keys, strict=True))

    @cached_property
    def concept_ids(self) -> list[ConceptId]:
        return _decoded(self.concepts)

    @cached_property
    def by_concept(self) -> tuple[dict[ConceptId, int], np.ndarray, np.ndarray]:
        """These are each concept's position, and a ragged array of the documents that use it."""
        pairs = np.unique(self.uses[:, 1].astype(np.int64) << 32 | self.uses[:, 0])
        starts = offsets(np.bincount(pairs >> 32, minlength=len(self.concept_ids)))
        return {concept: n for n, concept in enumerate(self.concept_ids)}, starts, pairs & 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class Reference:
    """A reference says which concepts people gave each term, document by document, so any can be left out."""

    name: str
    labels: Labels = field(repr=False)
    left_out: frozenset[str] = frozenset()
    """These are keys of its own documents, as `document_key` gives them."""

    @classmethod
    def of(cls, documents: Iterable[GoldDocument], name: str) -> Self:
        """Make a reference from gold. Explanations call it by `name`."""
        keys: list[str] = []
        rows: list[tuple[int, ...]] = []
        fingerprints, bags = [], []
        concepts: dict[ConceptId, int] = {}
        for gold in documents:
            text, before = gold.document.text, len(rows)
            for mention, concept in ((label.mention, c) for label in gold.labels for c in label.concepts):
                use = len(keys), concepts.setdefault(concept, len(concepts)), form_of(mention)
                rows.append(
                    (_term_key(written_term(mention)), *use, *neighbours(text, mention.start, mention.end))
                )
            if len(rows) > before:
                keys.append(document_key(gold.document))
                fingerprints.append(fingerprint(text))
                bags.append([word for word in tokenize(text).words if is_content(word)])
        table = np.array(sorted(rows), np.uint64).reshape(-1, 1 + len(Use._fields))
        terms, counts = np.unique(table[:, 0], return_counts=True)
        uses = np.asfortranarray(table[:, 1:], np.min_scalar_type(table[:, 1:].max(initial=0)))
        lists = _encoded(keys), _encoded(fingerprints), _encoded(concepts)
        return cls(name, Labels(*lists, terms, offsets(counts), uses, *_telling_words(bags)))

    @classmethod
    def load(cls, path: Path, name: str) -> Self:
        with np.load(path) as stored:
            return cls(name, Labels(**stored))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{each.name: getattr(self.labels, each.name) for each in fields(Labels)})

    def __len__(self) -> int:
        """Count the documents that are not left out."""
        return len(set(self.labels.keys) - self.left_out)

    @property
    def state(self) -> str:
        """The state changes whenever the labels do."""
        parts = self.labels.fingerprints, self.labels.concepts, self.labels.terms, self.labels.uses
        return blake2b(b"".join(part.tobytes() for part in parts), digest_size=4).hexdigest()

    def keys_of(self, document: Document) -> set[str]:
        """Return the keys under which this may hold a document: by its PMID, and by its words."""
        known = self.labels.by_fingerprint.get(fingerprint(document.text))
        return {document_key(document), known} if known else {document_key(document)}

    def without(self, pmids: Collection[str] = (), fingerprints: Collection[str] = ()) -> Self:
        """Return the reference without the documents that have any of these PMIDs or fingerprints."""
        held = self.labels.by_fingerprint
        keys = {key for key in self.labels.keys if key in pmids} | {
            held[f] for f in fingerprints if f in held
        }
        return self if keys <= self.left_out else replace(self, left_out=self.left_out | keys)

    def uses(self, term: str, renamed: Callable[[ConceptId], ConceptId] = str) -> list[Use]:
        """Return a term's labels, with their concepts `renamed`."""
        labels, key = self.labels, np.uint64(_term_key(term))
        at = labels.terms.searchsorted(key)
        if at == len(labels.terms) or labels.terms[at] != key:
            return []
        rows = labels.uses[labels.term_starts[at] : labels.term_starts[at + 1]].tolist()
        keys, concepts = labels.keys, labels.concept_ids
        return [
            Use(keys[document], renamed(concepts[concept]), form, left, right)
            for document, concept, form, left, right in rows
            if keys[document] not in self.left_out
        ]

    def documents_with(self, concept: ConceptId) -> dict[str, int]:
        """Return the position, by key, of each document that gives any term this concept."""
        (positions, starts, documents), keys = self.labels.by_concept, self.labels.keys
        if (at := positions.get(concept)) is None:
            return {}
        rows = documents[starts[at] : starts[at + 1]].tolist()
        return {keys[row]: row for row in rows if keys[row] not in self.left_out}

    def subjects(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Return some words, and a ragged array of the positions of each document's most telling ones."""
        return _decoded(self.labels.words), self.labels.word_starts, self.labels.document_words


@cache
def shipped_reference() -> Reference:
    """Return the statistics of MedMentions' development split (Mohan and Li 2019; CC0)."""
    return Reference.load(SHIPPED, "MedMentions")


def _telling_words(bags: list[list[str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keep the words of each document that have the highest TF-IDF, in alphabetical order."""
    counted = [Counter(bag) for bag in bags]
    documents = Counter(word for counts in counted for word in counts)
    kept = []
    for counts in counted:
        weights = {w: (1 + log(n)) * log((len(bags) + 1) / documents[w]) for w, n in counts.items()}
        kept.append(sorted(sorted(weights, key=lambda word: (-weights[word], word))[:_DOCUMENT_WORDS]))
    positions = {word: n for n, word in enumerate(sorted(set().union(*kept)))}
    flat = np.array([positions[word] for bag in kept for word in bag], np.min_scalar_type(len(positions)))
    return _encoded(positions), offsets(list(map(len, kept))), flat


def _term_key(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(errors="replace"), digest_size=6).digest(), "little")


def _hashed(text: str) -> int:
    return crc32(text.encode(errors="replace")) & 0xFFFF  # only one term's mentions are ever compared


def _encoded(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer(orjson.dumps(list(texts)), np.uint8)


def _decoded(array: np.ndarray) -> list[str]:
    return orjson.loads(array.tobytes())
