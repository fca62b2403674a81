"""A project's mentions are ranked and explained by methods that keep up with its decisions."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from wsd_desk.arguments import checked
from wsd_desk.desk.desk import Desk
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.mapped import when_closed
from wsd_desk.methods import registry
from wsd_desk.methods.guard import Guarded
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.llm import consent
from wsd_desk.methods.protocol import PREPARED_MENTIONS, proposed_in
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Caveat, Clues, Concept, ConceptId, Evidence, Mention, Ranking, Span

CARRIED = "lead "
"""The name of a column starts like this when it holds the rankings that a split carried along."""
BLIND_EVIDENCE = Evidence("This mention is served blind: no scores, and no evidence.")
_UNDERLINED = 8  # clues of a section
_QUICK_SECONDS = 0.1  # for a mention


class Ranker:
    """A ranker prepares and fits a method for a term whenever the project has changed. Use it off the GUI thread.

    Each lane of methods has its own lock and knowledge, so a call that waits for `llm` or a plug-in holds up no other.
    Give `named=False` if the methods are the project's columns, which the user has not named. Then `llm` is asked
    only if this user chose that column.
    """

    @checked
    def __init__(self, desk: Desk, *, named: bool = True) -> None:
        self.desk, self._named, self._lane = desk, named, ""
        self._others: dict[str, Ranker] = {}  # by lane
        self._busy_since: float | None = None
        self._pace = 0.0  # seconds for a mention, last time
        self.uncertain: list[Mention] = []
        """The queue of the most informative mentions keeps these from one draw to the next."""
        self._lock = threading.RLock()
        self._knowledge: Knowledge | None = None
        self._sources: tuple[object, ...] = ()
        self._defined: Iterable[Concept] = ()  # if one is edited, what was learned of it is out of date
        self._versions: dict[tuple[str, str, str], int] = {}  # by step, spec and term

    @property
    def knowledge(self) -> Knowledge:
        known, desk = self._knowledge, self.desk
        linker = desk.candidates.linker()  # its lexicon is new if the vocabulary is
        sources = linker.lexicon, desk.background, desk.references
        if not known or sources != self._sources or any(desk.defined.get(c.id) != c for c in self._defined):
            self._sources = sources
            known = self._knowledge = replace(desk.knowledge(), is_blind=desk.is_blind).with_linker(linker)
            self._versions.clear()
            when_closed(self._let_go, known.vocabulary, known.background)
        self._defined = desk.defined.values()
        return known

    def _let_go(self) -> None:
        self._knowledge, self._sources = None, ()

    def forget(self) -> None:
        """Start afresh, after a method has gained knowledge by another route."""
        with self._lock:
            self._knowledge = None
        self.forget_apart()

    def forget_apart(self) -> None:
        """Start `llm` and the plug-ins afresh, without waiting for them."""
        self._others = {}

    def lane(self, spec: str) -> str:
        """Name the thread that a window gives a method. Those known to be quick share the one with no name."""
        return registry.lane_of(spec)

    def is_slow(self, spec: str) -> bool:
        """Tell whether a method says that it is slow, or has been seen to be, and so should be asked sparingly."""
        if not self.lane(spec):
            return False
        other = self._for(spec)
        waited = time.monotonic() - (other._busy_since or time.monotonic())
        return max(other._pace, waited) > _QUICK_SECONDS or registry.is_slow(spec)

    def _for(self, spec: str) -> "Ranker":
        if (lane := self.lane(spec)) == self._lane:
            return self
        if other := self._others.get(lane):
            return other
        other = Ranker(self.desk, named=self._named)
        other._lane = lane
        return self._others.setdefault(lane, other)

    @checked
    def rank(
        self,
        mentions: Sequence[Mention],
        spec: str | None = None,
        *,
        skip_prepare: bool = False,
        progress: Progress = silent,
    ) -> list[Ranking]:
        """Rank by one method, or by the project's suggesting one. A method that cannot be had says why.

        A decided mention is scored without the decisions in its document. A blind one gets `Caveat.BLIND`
        and no scores, and its suggestion is withheld. With `skip_prepare`, a method does not stop to look at
        a term's other mentions, which takes tenths of a second, nor to be trained again on all the gold.
        What a method proposes comes after the mention's candidates in its own scores, and in no other's.
        A slow method calls `progress` while it waits.
        """
        suggesting = spec in (None, "", self.desk.settings.suggestion)
        blind = {mention for mention in mentions if self.desk.is_blind(mention)}
        hidden = [m for m in mentions if m in blind and (suggesting or m.key not in self.desk.withheld)]
        if suggesting or not self.lane(self.desk.settings.suggestion):
            self.withhold(hidden, skip_prepare=skip_prepare)
        shown = iter(self.score([m for m in mentions if m not in blind], spec, skip_prepare, progress))
        return [
            Ranking.cannot_tell(Caveat.BLIND) if mention in blind else next(shown) for mention in mentions
        ]

    @checked
    def suggestion(self, mention: Mention) -> ConceptId:
        """Return what the window would first suggest. It is empty if nothing, or if the mention is served blind."""
        return self.rank([self.desk.candidates.completed(mention)], skip_prepare=True)[0].winner or ""

    def withhold(self, mentions: Sequence[Mention], *, skip_prepare: bool = False) -> None:
        """Put the mentions' suggestions in `desk.withheld`, from which a blind decision records them."""
        for mention, ranking in zip(mentions, self.score(mentions, None, skip_prepare), strict=True):
            self.desk.withheld[mention.key] = ranking.winner or ""

    @checked
    def explain(
        self, mention: Mention, concept: ConceptId, spec: str | None = None, *, skip_prepare: bool = False
    ) -> Evidence:
        """Return the evidence behind the score that `rank` gives one candidate."""
        if self.desk.is_blind(mention):
            return BLIND_EVIDENCE
        if self.desk.settings.part_for and self.desk.warnings():
            return Evidence(
                "A part has only the scores that came with it. Evidence needs the lead's vocabulary and background."
            )
        own = self._for(spec := spec or self.desk.settings.suggestion)
        try:
            with own._lock:
                return own._method(spec, {mention.term}, skip_prepare).explain(mention, concept)
        except DeskError as error:
            return Evidence(str(error))

    @checked
    def score(
        self,
        mentions: Sequence[Mention],
        spec: str | None = None,
        skip_prepare: bool = False,
        progress: Progress = silent,
    ) -> list[Ranking]:
        """Do as `rank`, but hide nothing. That is for texts which no curator is to be served blind."""
        spec = spec or self.desk.settings.suggestion
        if not mentions or (self.desk.settings.part_for and self.desk.warnings()):
            return [self._carried(mention, spec) for mention in mentions]
        try:
            return self._for(spec)._scored(mentions, spec, skip_prepare, progress)
        except Cancelled:
            raise
        except DeskError as error:
            return [Ranking.cannot_tell(str(error))] * len(mentions)

    def _scored(
        self, mentions: Sequence[Mention], spec: str, skip_prepare: bool, progress: Progress
    ) -> list[Ranking]:
        with self._lock:
            self._busy_since = time.monotonic()
            try:
                method = self._method(spec, {mention.term for mention in mentions}, skip_prepare)
                started = time.monotonic()
                rankings = method.score(mentions, progress)
            finally:
                self._busy_since = None
            # A remembered ranking takes no time, so one quick call proves little.
            self._pace = max(0.9 * self._pace, (time.monotonic() - started) / len(mentions))
        return list(map(self._without_hidden, mentions, rankings)) if method.proposes else rankings

    def _without_hidden(self, mention: Mention, ranking: Ranking) -> Ranking:
        """A method cannot bring back a sense that the curators have hidden."""
        hides = self.desk.finder.hidden.hides
        if not (hidden := {id_ for id_ in proposed_in(ranking, mention) if hides(mention.term, id_)}):
            return ranking
        scores = {id_: score for id_, score in ranking.scores.items() if id_ not in hidden}
        return Ranking(scores, *ranking.caveats, "without a hidden sense that it proposed", nil=ranking.nil)

    def _method(self, spec: str, terms: set[str], skip_prepare: bool) -> Guarded:
        """Return a method that knows what the project now holds of these terms."""
        desk = self.desk
        if not (self._named or registry.unasked(spec) or consent.is_given(desk.path, desk.project.secret)):
            raise DeskError(consent.NOT_GIVEN)
        method = registry.get(spec, self.knowledge)
        if method.name == registry.IMPORTED:
            method.forget()  # its predictions may have been replaced
        if method.trains:
            self._train(method, skip_prepare)
        for term in sorted(terms):
            if method.prepares:
                self._prepare(method, term, skip_prepare)
            if method.learns and self._outdated("fit", method, term, self.desk.lists.term_version(term)):
                method.fit(term, self.desk.lists.labels(term))
        return method

    def _train(self, method: Guarded, skip_prepare: bool) -> None:
        if skip_prepare and ("train", method.spec, "") in self._versions:
            return
        if self._outdated("train", method, "", hash(frozenset(self.desk.lists.term_versions().items()))):
            method.train(self.desk.lists.labels())
            for key in [key for key in self._versions if key[:2] == ("fit", method.spec)]:
                del self._versions[key]

    def _prepare(self, method: Guarded, term: str, skip_prepare: bool) -> None:
        if skip_prepare and ("prepare", method.spec, term) in self._versions:
            return
        if self._outdated(
            "prepare", method, term, -1 if skip_prepare else self.desk.lists.tally(term).total()
        ):
            mentions = [] if skip_prepare else self.desk.lists.term_mentions(term, sample=PREPARED_MENTIONS)
            method.prepare(term, mentions)
            self._versions.pop(("fit", method.spec, term), None)

    def _outdated(self, step: str, method: Guarded, term: str, version: int) -> bool:
        outdated = self._versions.get((step, method.spec, term)) != version
        self._versions[step, method.spec, term] = version
        return outdated

    def _carried(self, mention: Mention, spec: str) -> Ranking:
        stored = self.desk.predictions(CARRIED + spec, mention.document.hash)
        scores = {p.concept: p.score for p in stored if p.spans == mention.spans}
        hidden = self.desk.finder.hidden
        scores = {id_: score for id_, score in scores.items() if not hidden.hides(mention.term, id_)}
        if not scores:
            return Ranking.cannot_tell("no scores came with the file")
        if not scores.keys() >= set(mention.candidates):
            return Ranking.cannot_tell("a sense is newer than the file's scores")
        return Ranking(scores)


def evidence_spans(evidence: Evidence) -> tuple[Span, ...]:
    """Return the places of each section's strongest clues in favour."""
    spans: set[Span] = set()
    for section in evidence.sections:
        placed = [clue for clue in section.clues if clue.spans and (clue.value is None or clue.value > 0)]
        spans.update(span for clue in placed[:_UNDERLINED] for span in clue.spans)
    return tuple(sorted(spans))


def number(value: float | None) -> str:
    """Write a score or a clue's value with as many digits as its size calls for."""
    if value is None:
        return ""
    digits = 0 if abs(value) >= 1000 else 2 if abs(value) >= 10 else 4 if 0 < abs(value) < 0.001 else 3
    return f"{value:.{digits}f}".replace("-", "−")


def heading(section: Clues) -> str:
    return section.title if section.total is None else f"{section.title} · sum {number(section.total)}"


def evidence_lines(evidence: Evidence) -> Iterator[str]:
    """Yield all the evidence as lines of plain text."""
    yield evidence.summary
    yield from (f"  • {reason.label}" for reason in evidence.reasons if reason.label != evidence.summary)
    for section in evidence.sections:
        if section.clues:
            yield from ("", heading(section))
        for clue in section.clues:
            detail = f"  ({clue.detail})" if clue.detail else ""
            yield f"{number(clue.value):>9}  {clue.label}{detail}"
    if evidence.paths:
        yield from ("", "Paths", *(f"  {' → '.join(path)}" for path in evidence.paths))
