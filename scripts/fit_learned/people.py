"""These settings use what people labelled: training and development sets, and MedMentions' odd PMIDs.

A mention that is among the labels or in the reference is scored without its document, as in a project.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.linking import as_gold, read
from benchmarks.starter import build_from_odd
from scripts.fit_learned.examples import Example, examples
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.reference import Reference, long_term
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import GoldDocument, Label, Mention
from wsd_desk.vocabulary import Vocabulary

CORPORA = {
    "medmentions": "medmentions:1 medmentions:3",
    "bc5cdr": "bc5cdr-train bc5cdr-dev",
    "ncbi": "ncbi-disease-train ncbi-disease-dev",
}
_REPEATS = 0.6  # the power of its number of mentions, by which a term counts in a document

Offer = Callable[[Knowledge, list[Mention]], list[Mention]]
"""An offer gives mentions their candidates."""


class People:
    """`scale` is the share of the usual number of mentions that each setting takes."""

    def __init__(self, data: Path, scale: float = 1) -> None:
        self.scale, self.random = scale, random.Random(0)
        self.open = open_vocabulary("open")
        self.linker = Linker(self.open)
        self.backgrounds = open_background("medline"), open_background()
        self.files = {name: read(data, parts) for name, parts in CORPORA.items()}
        self.gold = {name: as_gold(documents, self.open) for name, documents in self.files.items()}
        self.reference = Reference.of(self.gold["medmentions"], "MedMentions")

    def projects(self, corpus: str, mentions: int) -> Iterator[Example]:
        """Any span, with the linker's candidates: in a project that has all the gold, and in one that has a little."""
        gold = self.gold[corpus]
        yield from self._run(f"{corpus}, project", gold, gold, mentions, _proposed)
        for size in (15, 80):
            project = self.random.sample(gold, size)
            yield from self._run(f"{corpus}, small project", project, gold, mentions // 5, _proposed)

    def alone(self, corpus: str, mentions: int) -> Iterator[Example]:
        """Any span, with the linker's candidates and no project."""
        gold = self.gold[corpus]
        yield from self._run(f"{corpus}, no project", [], gold, mentions // 2, _proposed)
        yield from self._run(f"{corpus}, no project", [], gold, mentions // 8, _proposed, referenced=False)

    def listed(self, mentions: int) -> Iterator[Example]:
        """A benchmark lists the senses that each string has in other documents. Some have no label."""
        gold = self.gold["medmentions"]
        lexicon = GoldLexicon(gold)

        def senses(_: object, asked: list[Mention]) -> list[Mention]:
            found = (tuple(lexicon.senses(each.term, each.document.hash)) for each in asked)
            return [replace(m, candidates=c * (len(c) > 1)) for m, c in zip(asked, found, strict=True)]

        asked = [
            replace(each, labels=tuple(x for x in each.labels if len(lexicon.senses(x.mention.term)) > 1))
            for each in gold
        ]
        for share, part, referenced in (
            (1, 1, False),
            (0.3, 0.4, False),
            (0.1, 0.2, False),
            (0.5, 0.4, True),
        ):
            project = self.random.sample(gold, round(share * len(gold)))
            setting = f"medmentions, listed{', reference' * referenced}"
            yield from self._run(setting, project, asked, int(part * mentions), senses, referenced, False)

    def highlights(self, mentions: int, work: Path) -> Iterator[Example]:
        """The starter's highlights that the annotators marked too. Its long forms come from other documents."""
        files = self.files["medmentions"]
        named = [each for each in files if int(each.document.id) % 4 == 1]
        build_from_odd(work / "starter", named)
        starter, seen = Vocabulary(work / "starter"), {each.document for each in named}
        finder, gold = MentionFinder(starter), []
        for each in as_gold(files, starter):
            found = {
                m.spans: m for m in finder.find(each.document) if not (m.document in seen and long_term(m))
            }
            marked = (
                replace(x, mention=found[x.mention.spans]) for x in each.labels if x.mention.spans in found
            )
            gold.append(replace(each, labels=tuple(marked)))

        def completed(knowledge: Knowledge, asked: list[Mention]) -> list[Mention]:
            return Candidates(lambda: finder, lambda: knowledge.linker).complete(asked)

        for setting, size, referenced in (
            ("", 0, True),
            (", project", 150, True),
            (", no reference", 0, False),
        ):
            project, count = self.random.sample(gold, size), mentions // (2 if setting else 1)
            yield from self._run(
                f"starter{setting}", project, gold, count, completed, referenced, starter=starter
            )

    def _run(
        self,
        setting: str,
        project: Sequence[GoldDocument],
        gold: Sequence[GoldDocument],
        count: int,
        offer: Offer,
        referenced: bool = True,
        lexicon: bool = True,
        starter: Vocabulary | None = None,
    ) -> Iterator[Example]:
        background = self.backgrounds[starter is not None or self.random.random() < 0.5]
        knowledge = Knowledge(
            starter or self.open,
            background,
            lexicon=GoldLexicon(project if lexicon else ()),
        )
        if not starter:  # the search for near matches is the costliest step
            knowledge = knowledge.with_linker(self.linker.with_lexicon(knowledge.lexicon))
        signals = Signals(knowledge, [self.reference] * referenced)
        for term, labels in grouped((x.mention.term, x) for each in project for x in each.labels).items():
            signals.fit(term, labels)
        alike = self._sample(gold, round(self.scale * count))
        chosen = [self.random.choice(labels) for labels in alike]
        offered = offer(knowledge, [label.mention for label in chosen])
        rows = [row for row, mention in enumerate(offered) if mention.candidates]
        if starter and self.random.random() < 0.7:
            for term, mentions in grouped((offered[row].term, offered[row]) for row in rows).items():
                signals.prepare(term, mentions)
        labels = [Label(offered[row], chosen[row].concepts) for row in rows]
        return examples(setting, signals, labels, [len(alike[row]) ** _REPEATS for row in rows])

    def _sample(self, gold: Sequence[GoldDocument], count: int) -> list[list[Label]]:
        """Draw documents until they have so many terms, and return the labels of each term in each."""
        drawn: list[list[Label]] = []
        for each in self.random.sample(gold, len(gold)):
            if len(drawn) < count:
                single: Iterable[Label] = (x for x in each.labels if len(x.concepts) == 1)
                drawn += grouped(((x.mention.term, x.concepts), x) for x in single).values()
        return drawn


def _proposed(knowledge: Knowledge, mentions: list[Mention]) -> list[Mention]:
    finder = TermFinder(knowledge.vocabulary)
    found = [replace(m, candidates=finder.mention_at(m.document, m.spans[0]).candidates) for m in mentions]
    return [
        replace(mention, candidates=tuple(each.concept for each in proposed))
        for mention, proposed in zip(found, knowledge.linker.propose(found), strict=True)
    ]
