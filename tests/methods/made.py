"""Mentions and vocabularies made to order."""

from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, Definition, Document, Label, Mention, Name, Relation
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.about import About, ConceptEntry
from wsd_desk.vocabulary.build.builder import build_from_entries


def mention(text, candidates, term="cold"):
    start = text.index(term)
    return Mention(Document(text), ((start, start + len(term)),), term, tuple(candidates))


def labels_of(answers):
    return [Label(answer.mention, answer.decision.concepts) for answer in answers]


def taught(method, labels):
    method.train(labels)
    for term in {label.mention.term for label in labels}:
        own = [label for label in labels if label.mention.term == term]
        method.prepare(term, [label.mention for label in own])
        method.fit(term, own)
    return method


def entry(id_, *names, definition="", links=()):
    """`links` are ids of related concepts, or pairs of a kind and an id."""
    definitions = (Definition(definition, "TEST"),) if definition else ()
    relations = tuple(Relation("RO", link) if isinstance(link, str) else Relation(*link) for link in links)
    return ConceptEntry(
        Concept(id_, names[0], tuple(Name(name, "TEST") for name in names), definitions), relations
    )


def knowing(folder, entries):
    """Knowledge with no background."""
    build_from_entries(entries, folder / "made.vocabulary", About("made"))
    return Knowledge(Vocabulary(folder / "made.vocabulary"), None)
