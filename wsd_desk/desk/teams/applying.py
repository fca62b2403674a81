"""A curator takes the lead's update into their part, and is told what changed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wsd_desk.desk.core.hidden import Hiding
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.highlights import scope_text
from wsd_desk.desk.mending.senses import scope_text as terms_text
from wsd_desk.desk.ranker import CARRIED
from wsd_desk.desk.teams.guidelines import guideline_title
from wsd_desk.desk.teams.update_file import DocumentUpdate, Update, read_update
from wsd_desk.errors import DeskError
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted, some_of
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key, mention_of
from wsd_desk.project.assignments import ASSIGNING
from wsd_desk.project.batches import Batch, batch
from wsd_desk.project.entries import DocumentLog, Entry, Kind, Slot, encode, heads, subject_spans
from wsd_desk.project.merge import LENT, SHARED
from wsd_desk.project.store import Project


@dataclass(frozen=True, slots=True)
class AppliedUpdate:
    """This says what an update changed in a part. If it was `outdated` by one that the part has, nothing did."""

    path: Path
    changes: Sequence[str]
    """Each is a sentence on the guidelines, terms, senses, local concepts or scope."""
    mentions: int = 0
    withdrawn: int = 0
    outdated: bool = False

    def lines(self) -> list[str]:
        if self.outdated:
            return [f"{self.path.name} is older than an update that this part has, so nothing changed."]
        said = [
            *[f"You have {counted(self.mentions, 'new mention')} to decide."] * bool(self.mentions),
            *[f"No longer in scope: {counted(self.withdrawn, 'open mention')}."] * bool(self.withdrawn),
            *self.changes,
        ]
        if not said:
            return [f"{self.path.name} has nothing new for this part."]
        return [f"Took in {self.path.name}. Your answers stay as they are.", *said]


def apply_update(desk: Desk, path: Path | str, progress: Progress = silent) -> AppliedUpdate:
    """Take an update into a part of the project that wrote it, as one step of undo. Doing so again changes nothing."""
    path, project = Path(path), desk.project
    update = read_update(path)
    if not _fits(project, update):
        what = "was split from another project" if desk.settings.part_for else "is no curator's part"
        raise DeskError(f"{path} is an update for the parts of {update.project}, and {desk.path} {what}.")
    if any(about.get("update", "") > update.written for about in project.values("merge").values()):
        return AppliedUpdate(path, (), outdated=True)
    desk.refresh(progress)
    before = _Teaching.of(desk)
    with batch(project, "merge", desk.curator) as writing:
        taker = _Taker(desk, writing)
        taker.take_own(update)
        for done, (hash_, each) in enumerate(update.documents.items()):
            progress("Taking in the update", done, len(update.documents))
            if (log := project.log(hash_)) and log.present:
                taker.take(log, each, path)
        if taker.written or encode(update.scope) != encode(desk.settings.stored("highlights")):
            about = {"name": path.name, "update": update.written}
            with writing.finishing(f"take in the update {path.name}", about) as writer:
                writer.set(Slot("setting", "highlights"), update.scope)
    desk.refresh(progress)
    changes = list(_Teaching.of(desk).changes_from(before, desk))
    if taker.written and not (changes or taker.new or taker.withdrawn):
        changes = ["The lead's scores, and what goes with the senses, are up to date."]
    return AppliedUpdate(path, changes, taker.new, taker.withdrawn)


def part_to_update(path: Path, projects: Iterable[Path]) -> Path:
    """Find the first of these projects that an update is for."""
    update = read_update(path)
    for each in projects:
        with suppress(DeskError), closing(Project(each, read_only=True)) as project:
            if _fits(project, update):
                return each
    raise DeskError(
        f"{path} is an update for the parts of {update.project}. Open your part first, and then this file."
    )


def _fits(project: Project, update: Update) -> bool:
    """Tell whether a project is a part that one of the update's handouts wrote."""
    if not project.value(Slot("setting", "part_for")):
        return False
    handouts, named = set(update.handouts), False
    for log in project.logs(project.numbers()):
        if not handouts.isdisjoint(own := [e.action for e in log.entries if e.kind in ASSIGNING]):
            return True
        named |= bool(own)
    # A part of format 1 does not name its split, but it has the imports that brought its documents.
    return not named and not handouts.isdisjoint(project.values("import"))


class _Taker:
    """This writes what a part lacks of an update."""

    def __init__(self, desk: Desk, writing: Batch) -> None:
        self._desk, self._writing = desk, writing
        self.written, self.new, self.withdrawn = False, 0, 0

    def _add(self, log: DocumentLog | None, entries: list[Entry]) -> None:
        if entries:
            self._writing.add(log.document if log else None, entries)
            self.written = True

    def _replacing(self, kind: Kind, subject: str, value: Any, entries: list[Entry]) -> list[Entry]:
        """Make the entry that puts a value in place of these, unless they hold it."""
        current = heads(entries)
        new = self._writing.entry(kind, subject, value, supersedes=" ".join(each.id for each in current))
        return [] if [each.json for each in current] == [new.json] else [new]

    def take_own(self, update: Update) -> None:
        """Add the lead's entries under their own ids, so that the lead knows them when the part comes back."""
        desk, project = self._desk, self._desk.project
        known = {entry.id for kind in SHARED for entry in project.own(kind)}
        self._add(None, [entry for entry in update.entries if entry.id not in known])
        carried = grouped((entry.subject, entry) for entry in project.own("carried"))
        for id_, value in update.concepts.items():
            if id_ not in carried or "withheld" not in value:
                self._add(None, self._replacing("carried", id_, value, carried.get(id_, [])))
        for term, id_ in update.gold_senses:
            mentions = desk.candidates.complete(desk.lists.ordered(None, 1, term=term))
            if any(id_ not in m.candidates for m in mentions) and id_ not in desk.finder.senses.get(term, ()):
                self._add(None, [self._writing.entry("sense", f"{term}\t{id_}", [term, id_], LENT)])

    def take(self, log: DocumentLog, update: DocumentUpdate, path: Path) -> None:
        desk, curator = self._desk, curator_key(self._desk.settings.part_for)
        slots = grouped(((entry.kind, entry.subject), entry) for entry in log.entries)
        had = {s: value for entry in heads(slots.get(("served", ""), [])) for s, value in entry.value.items()}
        given = {s: value for s, value in update.mentions.items() if curator in update.curators[s]}
        if any(not start < end <= len(log.document.text) for s in given for start, end in subject_spans(s)):
            raise DeskError(f"{path} is damaged: a mention is outside document {log.document.id}.")
        served = {s: value for s, value in (had | given | had).items() if s not in update.withdrawn}
        entries = []
        if served != had:
            entries += self._replacing("served", "", served, slots.get(("served", ""), []))
            seen = desk.read(log)
            self.new += sum(not seen.at(subject_spans(s)) for s in served.keys() - had.keys())
            gone = (seen.at(subject_spans(s)) for s in had.keys() - served.keys())
            self.withdrawn += sum(state.status == "open" for state in gone if state)
        for spec, rows in update.rankings.items():
            mentions = {
                s: mention_of(log.document, subject_spans(s), served[s]) for s, _, _ in rows if s in served
            }
            shown = {s for s, mention in mentions.items() if not desk.is_blind(mention)}
            old = slots.get(("prediction", CARRIED + spec), [])
            kept = [row for entry in heads(old) for row in entry.value if row[0] not in shown]
            if shown:
                rows = sorted([*kept, *(row for row in rows if row[0] in shown)])
                entries += self._replacing("prediction", CARRIED + spec, rows, old)
        self._add(log, entries)


@dataclass(frozen=True)
class _Teaching:
    """This is what the lead has told a part at one moment."""

    guidelines: dict[tuple[str, str], str]
    terms: frozenset[str]
    ignored: frozenset[str]
    senses: set[tuple[str, str]]
    hidden: set[Hiding]
    concepts: dict[str, object]
    scope: tuple[object, ...]

    @classmethod
    def of(cls, desk: Desk) -> "_Teaching":
        finder, chosen = desk.finder, desk.settings.highlights
        return cls(
            desk.lists.guidelines(),
            finder.terms | chosen.wanted,
            chosen.ignored,
            {(term, id_) for term, ids in finder.senses.items() for id_ in ids},
            {Hiding(*key) for key in finder.hidden.key},
            dict(desk.defined),
            (chosen.every_concept, bool(chosen.wanted), chosen.general, finder.narrowing),
        )

    def changes_from(self, old: "_Teaching", desk: Desk) -> Iterator[str]:
        name = desk.concept_name

        def hiding(each: Hiding) -> str:
            return (
                f"{name(each.concept)}{f' into {name(each.heir)}' * bool(each.heir)} {terms_text(each.term)}"
            )

        def senses(pairs: set[tuple[str, str]]) -> list[str]:
            return [f"{name(id_)} for “{term}”" for term, id_ in sorted(pairs)]

        guided = sorted(key for key, _ in self.guidelines.items() - old.guidelines.items())
        hidden = sorted(each for each in self.hidden - old.hidden if name(each.concept) != each.concept)
        restored = sorted(h for h in old.hidden if not desk.finder.hidden.hides(h.term, h.concept))
        edited = [id_ for id_, concept in self.concepts.items() if old.concepts.get(id_, concept) != concept]
        if self.scope != old.scope:
            yield f"The scope is now {scope_text(desk)}."
        for what, items in {
            "New or changed guidelines": [guideline_title(desk, *key) for key in guided],
            "Guidelines taken out": [
                guideline_title(desk, *k) for k in old.guidelines if k not in self.guidelines
            ],
            "New terms": [
                f"“{term}”" for term in sorted((self.terms - old.terms) | (old.ignored - self.ignored))
            ],
            "Terms dropped": [
                f"“{term}”" for term in sorted((old.terms - self.terms) | (self.ignored - old.ignored))
            ],
            "New senses": senses(self.senses - old.senses),
            "Senses taken out": senses(old.senses - self.senses),
            "Senses hidden": [hiding(each) for each in hidden if not each.heir],
            "Senses merged": [hiding(each) for each in hidden if each.heir],
            "Senses offered again": [hiding(each._replace(heir="")) for each in restored],
            "New local concepts": sorted(map(name, self.concepts.keys() - old.concepts.keys())),
            "Local concepts edited": sorted(map(name, edited)),
        }.items():
            if items:
                yield f"{what}: {some_of(items)}."
