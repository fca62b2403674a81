"""These settings use what people labelled: training and development sets, and MedMentions' odd PMIDs.

A mention that is among the labels or in the reference is scored without its document, as in a project.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.linking import as_gold, read
from benchmarks.measure import timed
from benchmarks.starter import build_from_odd
from scripts.fit_learned.examples import Case, Example, cases, observed, state
from scripts.fit_weights.kept import kept
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.candidates import Candidates
from wsd_desk.desk.core.finder import MentionFinder
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import Matcher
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
_SHORTENED, _UNLIKELY = 5, 0.004  # one list in so many lacks its unlikely end, as the window's do

Offer = Callable[[Knowledge, list[Mention]], list[Mention]]
"""An offer gives mentions their candidates."""


class People:
    """`work` keeps each run's cases, which hold for as long as the linker and the features do."""

    def __init__(self, data: Path, work: Path) -> None:
        self.work = work
        self.open = open_vocabulary("open")
        self.linker = Linker(self.open, matcher=Matcher(self.open, remembered=40_000))
        self.backgrounds = open_background("medline"), open_background()
        self.files = {name: read(data, parts) for name, parts in CORPORA.items()}
        self.gold = {name: as_gold(documents, self.open) for name, documents in self.files.items()}
        self.reference = Reference.of(self.gold["medmentions"], "MedMentions")

    def projects(self, corpus: str, mentions: int) -> Iterator[Example]:
        """Any span, with the linker's candidates: in a project that has all the gold, and in one that has a little."""
        gold = self.gold[corpus]
        yield from self._run(f"{corpus}, project", gold, gold, mentions, _proposed)
        yield from self._run(f"{corpus}, project", gold, gold, mentions // 3, _proposed, referenced=False)
        for size in (15, 80):
            project = random.Random(size).sample(gold, size)
            yield from self._run(
                f"{corpus}, small project", project, gold, mentions // 7, _proposed, summarised=size == 15
            )

    def alone(self, corpus: str, mentions: int) -> Iterator[Example]:
        """Any span, with the linker's candidates and no project."""
        gold = self.gold[corpus]
        yield from self._run(f"{corpus}, no project", [], gold, mentions // 3, _proposed)
        yield from self._run(
            f"{corpus}, no project", [], gold, mentions // 10, _proposed, referenced=False, summarised=True
        )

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
            project = random.Random(share).sample(gold, round(share * len(gold)))
            setting = f"medmentions, listed{', reference' * referenced}"
            yield from self._run(
                setting,
                project,
                asked,
                int(part * mentions),
                senses,
                referenced,
                False,
                summarised=referenced,
            )

    def highlights(self, mentions: int) -> Iterator[Example]:
        """The starter's highlights that the annotators marked too. Its long forms come from other documents."""
        files = self.files["medmentions"]
        named = [each for each in files if int(each.document.id) % 4 == 1]
        if not (path := self.work / "quarter starter").exists():
            build_from_odd(path, named)
        starter, seen = Vocabulary(path), {each.document for each in named}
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
            project, count = random.Random(size).sample(gold, size), mentions // (2 if setting else 1)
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
        summarised: bool = False,
    ) -> Iterator[Example]:
        """Read so many mentions of `gold`. If `summarised`, the background is the starter's."""
        name = f"{setting}, {len(project)} documents, {count} mentions{', unreferenced' * (not referenced)}"
        background = self.backgrounds[summarised or starter is not None]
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
        found = kept(
            self.work,
            f"{name} {state()}",
            lambda: _cases(setting, knowledge, signals, gold, count, offer, name),
        )
        if starter and referenced:
            for term, mentions in grouped((x.mention.term, x.mention) for x in found).items():
                signals.prepare(term, mentions)
        with timed(name):
            yield from observed(signals, found)


def _cases(
    setting: str,
    knowledge: Knowledge,
    signals: Signals,
    gold: Sequence[GoldDocument],
    count: int,
    offer: Offer,
    seed: str,
) -> list[Case]:
    """Draw documents until they have so many terms, and read one mention of each term and sense in each."""
    draw, found = random.Random(seed), list[Case]()
    for each in draw.sample(gold, len(gold)):
        if len(found) < count:
            single = (x for x in each.labels if len(x.concepts) == 1)
            alike = list(grouped(((x.mention.term, x.concepts), x) for x in single).values())
            chosen = list(map(draw.choice, alike))
            offered = offer(knowledge, [label.mention for label in chosen])
            rows = [row for row, mention in enumerate(offered) if mention.candidates]
            labels = [Label(offered[row], chosen[row].concepts) for row in rows]
            found += cases(setting, signals, labels, [len(alike[row]) ** _REPEATS for row in rows])
    return found


def _proposed(knowledge: Knowledge, mentions: list[Mention]) -> list[Mention]:
    finder = TermFinder(knowledge.vocabulary)
    found = [replace(m, candidates=finder.mention_at(m.document, m.spans[0]).candidates) for m in mentions]
    offered = []
    for mention, proposed in zip(found, knowledge.linker.propose(found), strict=True):
        if mention.start % _SHORTENED == 0:
            proposed = proposed[:3] + [each for each in proposed[3:] if each.probability >= _UNLIKELY]
        offered.append(replace(mention, candidates=tuple(each.concept for each in proposed)))
    return offered
