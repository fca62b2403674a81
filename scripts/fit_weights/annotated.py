"""This module makes terms from mentions that people labelled, with the candidates that the desk offers them."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.batches import term_key
from wsd_desk.records import AnnotatedDocument, Label
from wsd_desk.text.short_forms import long_form
from wsd_desk.vocabulary import Vocabulary

_MAX_MENTIONS = 40  # of a term
_LIKELY, _ALWAYS = 0.02, 3  # the near matches that a defined short form gets outside the every-concept scope


def marked(documents: Iterable[AnnotatedDocument], vocabulary: Vocabulary) -> list[Label]:
    """Return the marks whose concept the vocabulary has, with their exact senses and those of their long form."""
    finder, labels = TermFinder(vocabulary), []
    for each in documents:
        for answer in each.answers:
            codes, spans = answer.decision.concepts, answer.mention.spans
            if len(codes) == len(spans) == 1 and (concepts := vocabulary.resolve(codes[0])):
                labels.append(Label(finder.mention_at(each.document, spans[0]), concepts))
    return labels


def is_defined(label: Label) -> bool:
    return long_form(label.mention.document.text, label.mention.spans[0]) is not None


def choices(labels: Iterable[Label]) -> list[Label]:
    """Keep the labels that are a choice among their mention's candidates."""
    kept = []
    for label in labels:
        right = tuple(concept for concept in label.concepts if concept in label.mention.candidates)
        if right and len(label.mention.candidates) > 1:
            kept.append(Label(label.mention, right))
    return kept


def linked(labels: Sequence[Label], vocabulary: Vocabulary, size: int) -> list[Label]:
    """Give near matches to the mentions of `size` strings, half of them short forms that their text defines."""
    rng, chosen = random.Random(0), []
    for defined in (True, False):
        strings = grouped(
            ((label.mention.term, defined and label.mention.document.hash), label)
            for label in _once(labels)
            if is_defined(label) == defined
        )
        some = rng.sample(list(strings.values()), min(size // 2, len(strings)))
        chosen += [label for alike in some for label in alike[:4]]
    found = []
    for label, offered in zip(chosen, Linker(vocabulary).propose([x.mention for x in chosen]), strict=True):
        if is_defined(label) and rng.random() < 0.7:
            offered = [
                one
                for place, one in enumerate(offered)
                if place < _ALWAYS or one.probability >= _LIKELY or one.concept in label.mention.candidates
            ]
        mention = replace(label.mention, candidates=tuple(one.concept for one in offered))
        found.append(Label(mention, label.concepts))
    return choices(found)


def as_terms(kind: str, labels: Iterable[Label], avoided: set[str]) -> Iterator[TrainingTerm]:
    """Group labels by term and candidates, with one mention for each sense of a document."""
    for (term, candidates), alike in sorted(grouped((term_key(x.mention), x) for x in _once(labels)).items()):
        if term.casefold() not in avoided:
            some = random.Random(term).sample(alike, min(len(alike), _MAX_MENTIONS))
            yield TrainingTerm(
                kind, term, tuple(Label(replace(x.mention, candidates=candidates), x.concepts) for x in some)
            )


def _once(labels: Iterable[Label]) -> list[Label]:
    alike = grouped(((x.mention.document, x.mention.term, x.concepts), x) for x in labels)
    return [random.Random(len(key[0].text)).choice(each) for key, each in alike.items()]
