"""The lead writes one update for all the parts that are out, and records who now has which new mentions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from wsd_desk.desk import sampling
from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.desk.ranker import Ranker
from wsd_desk.desk.teams.contents import carried_value, ranking_rows
from wsd_desk.desk.teams.discretion import Discretion
from wsd_desk.desk.teams.owing import answerers, owed
from wsd_desk.desk.teams.recording import assignment_entry, fixing_entries, record_withheld
from wsd_desk.desk.teams.update_file import SUFFIX, DocumentUpdate, Update, is_update
from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted, some_of
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key, mention_value
from wsd_desk.project.assignments import ASSIGNING, Seat
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import OF_MENTIONS, DocumentLog, Entry, spans_subject, standing, subject_spans
from wsd_desk.project.gold import Spans
from wsd_desk.records import ConceptId, Mention

_GIVEN, _WITHDRAWN = "given", "withdrawn"


@dataclass(frozen=True, slots=True)
class WrittenUpdate:
    """This says for whom an update is, and what it changes in their work beyond any earlier update."""

    path: Path
    curators: tuple[str, ...]
    mentions: int
    withdrawn: int
    unassigned: int
    """These open mentions are in documents that nobody was given."""
    held: tuple[str, ...]
    """These senses and local concepts stayed behind, since each is an answer that somebody has yet to give."""

    def lines(self) -> list[str]:
        held = f"Held back, since it would give away an answer that a curator has yet to give: {some_of(self.held)}."
        return [
            f"Wrote {self.path}, with the guidelines, terms, senses and scope. Send it to {', '.join(self.curators)}.",
            *[f"It gives them {counted(self.mentions, 'new mention')}."] * bool(self.mentions),
            *[f"It withdraws {counted(self.withdrawn, 'mention')} no longer in scope."]
            * bool(self.withdrawn),
            *[f"Open mentions in documents that no part has, which need another split: {self.unassigned:,}."]
            * bool(self.unassigned),
            *[held] * bool(self.held),
        ]


def write_update(
    desk: Desk,
    path: Path | str,
    *,
    definitions: bool = True,
    hold_back: bool = True,
    overwrite: bool = False,
    progress: Progress = silent,
) -> WrittenUpdate:
    """Write the present guidelines, terms, senses and scope into one file for all the parts that are out.

    A mention that is new in a document goes to the curators who hold it, which is one step of undo. Without
    `hold_back`, even the senses and local concepts go that would tell a curator what a colleague has answered.
    """
    path = Path(path)
    if desk.settings.part_for:
        raise DeskError(f"{desk.path} is a curator's part. To take an update into it, merge the update.")
    if desk.lacks_vocabulary:
        raise DeskError(f"An update needs the vocabulary. {desk.missing}")
    if path.exists() and not is_update(path):
        raise DeskError(
            f"{path} already exists, and is no update. Choose another name, which ends in {SUFFIX}."
        )
    desk.refresh(progress)
    with batch(desk.project, "merge", desk.curator) as record:
        with atomic_write(path, overwrite=overwrite) as made:
            writer = _Writer(desk, record, hold_back)
            writer.survey(progress)
            made.write_bytes(writer.update(Licence(desk, umls_definitions=definitions), progress).encoded())
        if writer.recorded:
            record.finish(f"write the update {path.name}", {"name": path.name})
    desk.refresh(progress)
    return WrittenUpdate(
        path, tuple(sorted(writer.curators)), writer.new, writer.withdrawn, writer.unassigned, writer.held()
    )


@dataclass
class _Out:
    """A document is out with curators. `sent` are the mentions that updates give, each with its curators' keys."""

    blind: float
    since: str
    sent: dict[Mention, list[str]]
    withdrawn: list[Spans]
    unanswered: list[Mention]
    new: list[Mention]


class _Writer:
    def __init__(self, desk: Desk, record: Batch, hold_back: bool) -> None:
        self._desk, self._record, self._hold_back = desk, record, hold_back
        self._discretion, self._ranker = Discretion(desk), Ranker(desk)
        self._planned = sampling.planned(desk)
        self._batches = desk.project.values("merge")
        self._handouts = {entry.subject for entry in desk.project.own("import")}
        self._out: dict[str, _Out] = {}
        self._decided: set[tuple[str, ConceptId]] = set()
        self._checked: set[str] = set()  # the terms of gold that is out for a second annotation
        self.curators: set[str] = set()
        self.new = self.withdrawn = self.unassigned = 0
        self.recorded = False

    def survey(self, progress: Progress) -> None:
        """Go through the documents that are out, and assign their new mentions."""
        desk, numbers = self._desk, self._desk.lists.document_numbers()
        for done, (log, document) in enumerate(desk.lists.indexed_documents(numbers)):
            progress("Reading the documents that are out", done, len(numbers))
            self._handouts.update(entry.action for entry in log.entries if entry.kind in ASSIGNING)
            if not (tasks := document.assignments.tasks):
                states = document.states.values()
                self.unassigned += sum(s.status == "open" and self._is_planned(s.mention) for s in states)
                continue
            self.curators.update(desk.curator_named(task.seat[-1]) for task in tasks if task.seat[-1])
            if self._hold_back:
                self._discretion.note(document)
            gold = ((s.mention.term, s.gold) for s in document.states.values() if s.gold)
            self._decided.update((t, id_) for t, d in gold if d.how != "imported" for id_ in d.concepts)
            self._out[log.document.hash] = self._survey(log, document)
        if not self.curators:
            raise DeskError(f"{desk.path} has no parts out. Split it first.")
        self._discretion.hold_back()

    def _survey(self, log: DocumentLog, document: DocumentState) -> _Out:
        """Find what has changed in a document since it went out, and put that on record."""
        tasks, seats, plain = document.assignments.tasks, _seats(document), self._plain(log, document)
        assigned = {spans for task in tasks for spans in task.mentions}
        new = [m for m in self._undecided(document, plain) if m.spans not in assigned] if seats else []
        withdrawn = sorted(at for at in assigned if not (plain.at(at) or document.at(at)))
        debtors, before = self._debtors(document, plain), _earlier_updates(log)
        given_back = [mention for mention in debtors if before.get(mention.spans) == _WITHDRAWN]

        entries = [assignment_entry(self._record, seat, (m.spans for m in new)) for seat in seats if new]
        entries += self._counted_changes(
            [mention.spans for mention in (*new, *given_back)],
            [at for at in withdrawn if before.get(at) != _WITHDRAWN],
        )
        if seats:
            entries += fixing_entries(self._desk, self._record, document, plain.found)
        if entries:
            self._record.add(log.document, entries)
            self.recorded = True

        sent = {mention: keys for mention, keys in debtors.items() if mention.spans in before}
        sent |= {mention: _yet_to_answer(document.states[mention.spans], seats) for mention in new}
        since = min(task.entry.at for task in tasks)
        return _Out(
            self._blind_share(log), since, _with_former_keys(sent, document), withdrawn, list(debtors), new
        )

    def _plain(self, log: DocumentLog, document: DocumentState) -> DocumentState:
        """Read a document without the spans and types that curators changed, which must not decide what is in scope."""
        own = [e for e in log.entries if e.source or not (e.batch and e.kind in OF_MENTIONS)]
        return document if len(own) == len(log.entries) else self._desk.read(replace(log, entries=own))

    def _undecided(self, document: DocumentState, plain: DocumentState) -> list[Mention]:
        """List the mentions in scope that need an answer, as they are in the plain document."""
        return [
            plain.states[spans].mention
            for spans, state in document.states.items()
            if spans in plain.states
            if state.status == "waiting" or (state.status == "open" and self._is_planned(state.mention))
        ]

    def _debtors(self, document: DocumentState, plain: DocumentState) -> dict[Mention, list[str]]:
        """Give the keys of those who owe each mention an answer. Of a second annotation, only note the term."""
        debts = [(key, *debt) for key, each in owed(document).items() for debt in each]
        self._checked.update(state.mention.term for _, state, check in debts if check)
        return grouped((_unmarked(state, plain), key) for key, state, check in debts if not check)

    def _counted_changes(self, given: list[Spans], withdrawn: list[Spans]) -> list[Entry]:
        """Count what this update is the first to give and withdraw, and make the entries that tell the next one."""
        self.new += len(given)
        self.withdrawn += len(withdrawn)
        changes = (_GIVEN, given), (_WITHDRAWN, withdrawn)
        return [self._record.entry("updated", how, list(map(spans_subject, at))) for how, at in changes if at]

    def _is_planned(self, mention: Mention) -> bool:
        return self._planned is None or mention.key in self._planned

    def _blind_share(self, log: DocumentLog) -> float:
        """Give the largest share that a part with this document has. Where that is not on record, all may be blind."""
        batches = (
            self._batches.get(e.action, {}) for e in log.entries if e.kind == "assignment" and not e.owner
        )
        shares = [about["blind_share"] for about in batches if "blind_share" in about]
        unknown = 1.0 if any(e.kind == "withheld" for e in log.entries) else self._desk.settings.blind_share
        return max(shares, default=unknown)

    def update(self, licence: Licence, progress: Progress) -> Update:
        desk, entries = self._desk, list(self._discretion.entries())
        gold_senses = list(self._gold_senses())
        changed = _gains(entries) | dict.fromkeys(gold_senses, self._record.at)
        documents = {}
        for done, (hash_, out) in enumerate(self._out.items()):
            progress("Ranking the new mentions", done, len(self._out))
            if (each := self._document_update(out, changed)) != DocumentUpdate():
                documents[hash_] = each
        offered = (
            id_ for each in documents.values() for m in each.mentions.values() for id_ in m["candidates"]
        )
        guided = (entry.subject.rpartition("\t")[2] for entry in entries if entry.kind == "guideline")
        wanted = {*offered, *guided, *(id_ for _, id_ in changed)} - desk.defined.keys()
        return Update(
            desk.path.name,
            datetime.now(UTC).isoformat(timespec="microseconds"),
            sorted(self._handouts),
            desk.settings.stored("highlights"),
            entries,
            gold_senses,
            {id_: carried_value(desk, licence, id_) for id_ in sorted(wanted) if id_ and desk.concept(id_)},
            documents,
        )

    def _gold_senses(self) -> Iterator[tuple[str, ConceptId]]:
        """Yield the senses that the team's gold has given to terms which somebody has yet to decide."""
        terms = {m.term for out in self._out.values() for m in out.unanswered} - self._checked
        for term in sorted(terms.intersection(term for term, _ in self._decided)):
            for id_ in self._desk.gold_only_senses(term):
                if (term, id_) in self._decided and self._discretion.allows(term, id_):
                    yield term, id_

    def _document_update(self, out: _Out, changed: dict[tuple[str, ConceptId], str]) -> DocumentUpdate:
        """Give a document's mentions, and rankings for those and for any that has gained a sense since it went out."""
        desk = self._desk
        gained = [
            m
            for m in out.unanswered
            if any(changed.get((t, id_), "") >= out.since for id_ in self._senses(m) for t in (m.term, ""))
        ]
        mentions = list(dict.fromkeys([*out.sent, *gained]))
        discreet = map(self._discretion.offering, desk.candidates.complete(mentions))
        offered = dict(zip(mentions, discreet, strict=True))
        if blind := [offered[m] for m in out.new if desk.is_blind(m, out.blind)]:
            self._ranker.withhold(blind)
            record_withheld(desk, self._record, blind)
        return DocumentUpdate(
            {spans_subject(m.spans): mention_value(offered[m]) for m in out.sent},
            {spans_subject(m.spans): keys for m, keys in out.sent.items()},
            list(map(spans_subject, out.withdrawn)),
            ranking_rows(self._ranker, list(offered.values()), out.blind),
        )

    def _senses(self, mention: Mention) -> tuple[ConceptId, ...]:
        return *mention.candidates, *self._desk.candidates.gold_senses(mention.term)

    def held(self) -> tuple[str, ...]:
        name, discretion = self._desk.concept_name, self._discretion
        senses = (f"{name(id_)} for “{term}”" for term, id_ in discretion.held_senses)
        return (*sorted(set(map(name, discretion.held_concepts))), *sorted(set(senses)))


def _earlier_updates(log: DocumentLog) -> dict[Spans, str]:
    """Tell for each mention that an update has changed whether it was last given or withdrawn."""
    earlier = (entry for entry in standing(log.entries) if entry.kind == "updated")
    return {subject_spans(subject): entry.subject for entry in earlier for subject in entry.value}


def _yet_to_answer(state: MentionState, seats: list[Seat]) -> list[str]:
    answered = answerers(state)
    return [seat[-1] for seat in seats if answered.isdisjoint(seat)]


def _with_former_keys(sent: dict[Mention, list[str]], document: DocumentState) -> dict[Mention, list[str]]:
    """Add the curators' earlier keys, since a part knows its curator by the name that they had when it was written."""
    former = grouped((curator_key(name), key) for key, name in document.assignments.names.items())
    return {m: sorted({*keys, *(old for k in keys for old in former.get(k, ()))}) for m, keys in sent.items()}


def _unmarked(state: MentionState, plain: DocumentState) -> Mention:
    """Give a mention as it is without the work that colleagues have done on it."""
    return (
        found.mention
        if (found := plain.states.get(state.mention.spans))
        else replace(state.mention, entity_type="")
    )


def _seats(document: DocumentState) -> list[Seat]:
    """List the seats that hold a document's ordinary work, without those whose curator has handed it on."""
    tasks = document.assignments.tasks
    seats = {task.seat for task in tasks if task.purpose == "read" or (task.mentions and not task.purpose)}
    former = {key for seat in seats for key in seat[:-1] if key != seat[-1]}
    held = sorted((seat for seat in seats if seat[-1] and seat[-1] not in former), key=len)
    return sorted({seat[-1]: seat for seat in held}.values())


def _gains(entries: list[Entry]) -> dict[tuple[str, ConceptId], str]:
    """Give the senses that were added to terms or took another's place, each with the time of that."""
    gains = {tuple(e.value): e.at for e in entries if e.kind == "sense" and e.json}
    hidings = ((e.value, e.at) for e in entries if e.kind == "hidden" and e.json)
    return gains | {(value["term"], value["heir"]): at for value, at in hidings if value["heir"]}
