"""A simulated curator proofreads BC5CDR's abstracts in the every-concept scope, until each equals its gold.

    python -m benchmarks.proofreader DATA [ABSTRACTS [FINISHED…]]

The project holds FINISHED abstracts of the training set as gold, and ABSTRACTS of the development set as text. Each
is undone once it is counted, so that all meet the same gold. The curator knows the answers and mends the first wrong
mark, then the next. Each step makes the calls that the window makes, and counts the keys that docs/window.md gives
for it. Needs the vocabulary `open`, imported from DATA/open-rrf.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.linking import read
from benchmarks.measure import timed
from wsd_desk.desk import Choice, Desk, Ranker
from wsd_desk.desk.concepts import search_concepts
from wsd_desk.desk.curating import editing
from wsd_desk.desk.curating.marks import Marker, MarkSuggestion, Suggestions
from wsd_desk.desk.curating.selecting import search_query
from wsd_desk.desk.curating.senses import senses_of
from wsd_desk.desk.importing import import_documents
from wsd_desk.records import AnnotatedDocument, ConceptId, Mention, Span, overlap
from wsd_desk.text.tokens import tokenize
from wsd_desk.vocabulary import Highlights

RESULTS = 10  # of a search, that the curator reads
MAX_RESIZE = 4  # words; to move a mark further is slower than to add another


class Proofreader:
    """This brings one abstract to its gold. `keys` counts by purpose, and `clicks` the same moves by mouse."""

    def __init__(self, desk: Desk, ranker: Ranker, gold: AnnotatedDocument) -> None:
        self.desk, self.ranker, self.document = desk, ranker, gold.document
        self.keys, self.clicks, self.tokens = Counter[str](), 0, tokenize(gold.document.text)
        self.truth = {
            answer.mention.spans[0]: tuple(self._resolved(code) for code in answer.decision.concepts)
            for answer in gold.answers
        }
        self.settled: set[Span] = set()
        self.at, self._term, self.suggested = 0, None, dict[Mention, MarkSuggestion]()

    def run(self) -> None:
        while self._mend_one():
            pass
        seen = self.desk.document_state(self.document)
        if accepted := {m: self.suggested[m].concept for m in self._open()}:
            assert not editing.confirm_document(self.desk, seen, accepted).left
        self.keys["confirm"] += 1  # or PgDown, if nothing is open
        assert {mention.spans[0] for mention in self.desk.mentions(self.document)} == set(self.truth)

    def _resolved(self, code: str) -> ConceptId:
        return concept.id if (concept := self.desk.resolve(code)) else code

    def _open(self) -> list[Mention]:
        """List the open mentions. New ones get a suggestion, and so do those of the term just decided."""
        states = self.desk.document_state(self.document).states.values()
        mentions = [state.mention for state in states if state.status == "open"]
        stale = [m for m in mentions if m not in self.suggested or m.term == self._term]
        completed = self.desk.candidates.complete(stale)
        for mention, full, ranking in zip(
            stale, completed, self.ranker.rank(completed, skip_prepare=True), strict=True
        ):
            self.suggested[mention] = MarkSuggestion.of(full, ranking)
        self._term = None
        return mentions

    def _mend_one(self) -> bool:
        marks = {mention.spans[0]: mention for mention in self._open()}
        missing = self.truth.keys() - marks.keys() - self.settled
        wrong = [span for span, m in marks.items() if self.truth.get(span) != (self.suggested[m].concept,)]
        if not (missing or wrong):
            return False
        span = min([*missing, *wrong])
        if span in missing:
            near = (
                m for at, m in marks.items() if at not in self.truth and self._moves(at, span) <= MAX_RESIZE
            )
            mention = self._resize(found, span) if (found := next(near, None)) else self._add(span)
        elif span in self.truth:
            self._go_to(mention := marks[span])
        elif targets := sorted(at for at in missing if self._moves(span, at) <= MAX_RESIZE):
            mention = self._resize(marks[span], targets[0])
        else:
            self._go_to(marks[span])
            self.keys["remove"] += 1
            self.desk.remove_mention(marks[span])
            self._move_on(span)
            return True
        self._decide(mention)
        return True

    def _moves(self, span: Span, wanted: Span) -> float:
        if not overlap((span,), (wanted,)):
            return float("inf")
        one, other = self.tokens.covering(span), self.tokens.covering(wanted)
        return abs(one.start - other.start) + abs(one.stop - other.stop) or float("inf")

    def _go_to(self, mention: Mention) -> None:
        """Take the shortest way by `;`, and by `.` or `,`."""
        seen = self.desk.document_state(self.document)
        marks = Marker(self.desk).marks(
            seen, Suggestions({m.key: each for m, each in self.suggested.items()})
        )
        starts = [mark.mention.start for mark in marks]
        here = next((n for n, start in enumerate(starts) if start >= self.at), 0)
        there = [mark.mention.spans for mark in marks].index(mention.spans)
        stops = [here, *(n for n, mark in enumerate(marks) if mark.needs_a_look and n > here)]
        distances = (abs(there - stop) for stop in stops)
        keys = min(jumps + min(far, len(marks) - far) for jumps, far in enumerate(distances))
        self.keys["move"] += keys
        self.clicks += bool(keys)
        self.at = mention.start

    def _move_on(self, span: Span) -> None:
        self.at = next((mention.start for mention in self._open() if mention.start > span[0]), 0)

    def _resize(self, mention: Mention, span: Span) -> Mention:
        self._go_to(mention)
        self.keys["resize"] += int(self._moves(mention.spans[0], span))
        return self.desk.resize(mention, span)

    def _add(self, span: Span) -> Mention:
        """Go to the nearest mark, then Ctrl+T, a key a word to the span and over it, and Ctrl+T."""
        words, mentions = self.tokens.covering(span), self.desk.mentions(self.document)
        start, clicks = 0, self.clicks
        if nearest := min(mentions, key=lambda mention: abs(mention.start - span[0]), default=None):
            self._go_to(nearest)
            start = self.tokens.covering(nearest.spans[0]).start
        self.keys["select"] += 1 + abs(words.start - start) + len(words)
        self.keys["add"] += 1
        self.clicks = clicks + 1
        return self.desk.add_mention(self.document, span)

    def _decide(self, mention: Mention) -> None:
        """A concept that neither the vocabulary nor the gold has is answered as none of these."""
        desk, span = self.desk, mention.spans[0]
        mention = desk.candidates.completed(mention)
        digits = {sense.concept.id: sense.key for sense in senses_of(desk, mention)}
        concepts = [id_ for id_ in self.truth[span] if id_ in digits or desk.concept(id_)]
        searched = [concept for id_ in concepts if not digits.get(id_) and (concept := desk.concept(id_))]
        self.keys["search"] += sum(self._search(mention, concept.id, concept.name) for concept in searched)
        self.keys["choose"] += len(concepts) - len(searched) + 3 * (len(concepts) > 1) + (not concepts)
        outcome = "all" if len(concepts) > 1 else "any" if concepts else "none"
        alike = [m.spans[0] for m in self._open() if m.term == mention.term and m.spans != mention.spans]
        editing.decide(desk, Choice(mention, concepts, outcome), found=searched)
        self._term = mention.term
        self.settled.add(span)
        wrong = [
            m
            for m in self._open()
            if m.spans[0] in alike and (self.suggested[m].concept,) != self.truth[span]
        ]
        if wrong and all(self.truth.get(at) == self.truth[span] for at in alike):
            self.keys["choose"] += 1  # `=`
            seen = desk.document_state(self.document)
            desk.decide(editing.repetitions(desk, seen, Choice(mention, concepts, outcome)), "bulk")
            self.settled.update(alike)
        self._move_on(span)

    def _search(self, mention: Mention, concept: ConceptId, name: str) -> int:
        """Count `/`, what must be typed of the concept's name, the arrows and Enter."""
        for typed in ["", *(name[:length] for length in range(4, len(name), 4)), name]:
            found = [each.id for each in search_concepts(self.desk, typed or search_query(mention), RESULTS)]
            if concept in found:
                return 2 + len(typed) + found.index(concept)
        return 2 + len(concept)


def simulate(
    finished: list[AnnotatedDocument], abstracts: list[AnnotatedDocument], path: Path
) -> dict[str, float]:
    keys, clicks, confirmed = Counter[str](), 0, 0
    with Desk.create(path, "lead", vocabulary="open", highlights=Highlights(every_concept=True)) as desk:
        import_documents(desk, finished, "finished", as_gold=True)
        import_documents(desk, (AnnotatedDocument(each.document) for each in abstracts), "new")
        desk.refresh()
        desk.curator, ranker = "curator-a", Ranker(desk)
        for gold in abstracts:
            (reader := Proofreader(desk, ranker, gold)).run()
            keys, clicks, confirmed = (
                keys + reader.keys,
                clicks + reader.clicks,
                confirmed + (reader.keys.total() == 1),
            )
            while desk.undo():
                pass
    with_mouse = keys.total() - keys["move"] - keys["select"] + clicks
    totals = {"mentions": sum(len(each.answers) for each in abstracts), "keys": keys.total(), **keys}
    totals |= {"keys_and_clicks": with_mouse, "right_at_once": confirmed}
    return {name: round(total / len(abstracts), 2) for name, total in totals.items()}


if __name__ == "__main__":
    data, count = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 40
    train, new = read(data, "bc5cdr-train"), read(data, "bc5cdr-dev")[:count]
    for size in map(int, sys.argv[3:] or (0, 20, 100, 500)):
        with (
            tempfile.TemporaryDirectory() as work,
            timed(f"after {size} finished", abstracts=count) as figures,
        ):
            figures |= simulate(train[:size], new, Path(work, "project.wsd"))
