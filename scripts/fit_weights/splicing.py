"""This module makes texts that use a term in two senses, by joining sentences of its labelled documents."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wsd_desk.records import Document, Label
from wsd_desk.text.short_forms import long_form

_SENTENCE_END = re.compile(r"[.?!]\s+(?=[A-Z])")
_SAME_SENSE = 0.25  # of the short texts


def short_texts(labels: Sequence[Label], count: int, rng: random.Random) -> Iterator[Label]:
    """Yield the mentions of texts of two sentences, most of which differ in sense."""
    for host, guest in _pairs(labels, count, rng, _SAME_SENSE):
        yield from _joined(_sentence(host), _sentence(guest), rng)


def long_texts(labels: Sequence[Label], count: int, rng: random.Random) -> Iterator[Label]:
    """Yield the mentions of abstracts into which a sentence with another sense is put."""
    for host, guest in _pairs(labels, count, rng, 0):
        yield from _joined(host, _sentence(guest), rng)


def two_sense_texts(labels: Sequence[Label], count: int, rng: random.Random) -> Iterator[list[Label]]:
    """Yield the two mentions of texts whose sentences differ in sense, and define neither."""
    alone = [sentence for sentence in map(_sentence, labels) if not _is_defined(sentence)]
    for host, guest in _pairs(alone, count, rng, 0):
        yield list(_joined(host, guest, rng))


def _pairs(
    labels: Sequence[Label], count: int, rng: random.Random, same: float
) -> Iterator[tuple[Label, Label]]:
    hosts = [label for label in labels if not _is_defined(label)]
    for host in rng.sample(hosts, min(count, len(hosts))):
        alike = rng.random() < same
        others = [other for other in labels if other.mention.document != host.mention.document]
        if guests := [other for other in others if (other.concepts == host.concepts) == alike]:
            yield host, rng.choice(guests)


def _joined(host: Label, guest: Label, rng: random.Random) -> Iterator[Label]:
    """Put the guest after one of the host's sentences. If the guest defines the term, the host's label is lost."""
    text, added = host.mention.document.text + " ", guest.mention.document.text + " "
    at = rng.choice([*(end.end() for end in _SENTENCE_END.finditer(text)), len(text)])
    document = Document(text[:at] + added + text[at:])
    yield _moved(guest, document, at)
    if not _is_defined(guest):
        yield _moved(host, document, len(added) * (host.mention.start >= at))


def _sentence(label: Label) -> Label:
    mention, text = label.mention, label.mention.document.text
    ends = [end.end() for end in _SENTENCE_END.finditer(text)]
    start = max((end for end in ends if end <= mention.start), default=0)
    end = min((end for end in ends if end >= mention.end), default=len(text))
    return _moved(label, Document(text[start:end].rstrip(" .") + "."), -start)


def _moved(label: Label, document: Document, shift: int) -> Label:
    spans = tuple((start + shift, end + shift) for start, end in label.mention.spans)
    return replace(label, mention=replace(label.mention, document=document, spans=spans))


def _is_defined(label: Label) -> bool:
    return long_form(label.mention.document.text, label.mention.spans[0]) is not None
