"""Bringing the entries of format 1 to format 2. Every copy of a project migrates alike, so copies still merge."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wsd_desk.formats.identifiers import meaning
from wsd_desk.project.answers import curator_key, decision_of, identity
from wsd_desk.project.entries import (
    ANSWERS,
    DocumentLog,
    Entry,
    Kind,
    encode,
    is_well_formed,
    live_imports,
    new_id,
    now,
    spans_subject,
    standing,
    subject_spans,
    visible,
)
from wsd_desk.project.state.reading import read_state
from wsd_desk.records import Document, overlap

if TYPE_CHECKING:
    from sqlite_utils import Database
    from sqlite_utils.db import Table

_TYPE = "$.decision.sources[0].entity_type"


def to_format_2(db: Database) -> None:
    """Complete the stored answers, add what splits and removals now record, and list what is no longer gold."""
    db.table("unfinished").add_column("began", int)
    entries = db.table("entries")
    own = list(_rows(entries, 0).values())
    live = live_imports(own)
    senses = {tuple(entry.value) for entry in own if entry.kind == "sense" and entry.json}
    names = [row["who"] for row in db.table("actions").rows_where(select="DISTINCT who")]
    described = f"DISTINCT source, owner, json_extract(json, '{_TYPE}') AS type"
    imported = entries.rows_where(
        f"action = source AND kind IN {ANSWERS} AND json_valid(json)", select=described
    )
    kinds = {tuple(row.values()) for row in imported}
    regraded, new_rows = [], []
    for row in list(db.table("documents").rows_where(select="number, hash, text")):
        number, before = row["number"], _rows(entries, row["number"])
        after = _completed(row["hash"], before, senses)
        changed = [(e.json, e.supersedes, seq) for seq, e in after.items() if e != before[seq]]
        db.conn.executemany("UPDATE entries SET json = ?, supersedes = ? WHERE seq = ?", changed)
        shown = visible(after.values(), live)
        added = [*_brought_again(shown, kinds), *_rounds(row["hash"], after), *_removals(row["hash"], shown)]
        new_rows += [{"document": number, **entry._asdict()} for entry in added]
        names += [
            e.owner if e.kind == "decision" else e.subject
            for e in shown
            if e.kind in ("decision", "assignment")
        ]
        log = DocumentLog(number, Document(row["text"]), shown + visible(added, live))
        if (gold := _gold_in_format_1(visible(before.values(), live))) and log.present:
            still = {spans_subject(at) for at, state in read_state(log, ()).states.items() if state.gold}
            regraded += [(row["hash"], subject) for subject in sorted(gold - still)]
    spellings = {curator_key(name): name for name in reversed(names) if name}
    added = [_entry("curator", key, name, name) for key, name in spellings.items()]
    added.append(_entry("migration", "2", regraded, new_id()))
    entries.insert_all(new_rows + [{"document": 0, **entry._asdict()} for entry in added])


def _rows(entries: Table, document: int) -> dict[int, Entry]:
    """Read a document's entries by their place in the log. Damaged ones are left as they are, for `check`."""
    rows = entries.rows_where("document = ?", [document], order_by="seq")
    read = {row["seq"]: Entry._make(row[name] for name in Entry._fields) for row in rows}
    return {seq: entry for seq, entry in read.items() if is_well_formed(entry)}


def _entry(kind: Kind, subject: str, value: Any, seed: str, batch: str = "") -> Entry:
    id_ = hashlib.blake2b(f"{kind} {subject} {seed}".encode(), digest_size=10).hexdigest()
    return Entry(kind, subject, "", encode(value), id_, "", id_, "", now(), "", batch)


def _completed(document: str, entries: dict[int, Entry], senses: set[tuple[str, ...]]) -> dict[int, Entry]:
    """Give imported answers their identity and mentions their type, and tell added senses from those on offer."""
    values = {seq: e.value for seq, e in entries.items() if e.json and e.kind in (*ANSWERS, "mention")}
    types = {}
    for seq, value in values.items():
        entry = entries[seq]
        if entry.kind == "mention":
            continue
        decision = decision_of(value)
        if decision.sources:
            types[entry.subject] = decision.sources[0].entity_type
        # Imported gold that was resized, or moved to another vocabulary, no longer names its import.
        if entry.source or (
            entry.kind == "verdict" and not value["settles"] and decision.curator != entry.who
        ):
            outcome, concepts = (
                meaning(decision.sources) if decision.sources else (decision.outcome, decision.concepts)
            )
            written = replace(decision, outcome=outcome, concepts=concepts)
            value |= {
                "identity": identity(document, entry.subject, entry.owner or None, written),
                "settles": [],
            }
        if entry.source:
            value["beside"] = []
        offered = [concept for concept in value["candidates"] if (value["term"], concept) not in senses]
        if offered != value["candidates"] and value["origin"] != "imported":
            value["offered"] = offered
    for seq, value in values.items():
        if "term" in value and types.get(entries[seq].subject):
            value["entity_type"] = types[entries[seq].subject]
    completed = {seq: entries[seq]._replace(json=encode(value)) for seq, value in values.items()}
    for seq, entry in completed.items():
        if entry.kind == "mention" and entry.action == entry.source:  # an import undid a removal, unseen
            completed[seq] = entry._replace(supersedes="")
    return entries | completed


def _brought_again(entries: list[Entry], kinds: set[tuple[str, str, str | None]]) -> Iterator[Entry]:
    """Credit an annotation to the later imports of its document that have annotations of its curator and type.

    Format 1 did not record the annotations that a project already had, so removing the first import took them.
    """
    earlier: list[Entry] = []
    brought = [(e.source, subject_spans(e.subject)) for e in entries if e.kind in ANSWERS and e.source]
    for entry in standing(entries):
        if entry.kind in ANSWERS and entry.source:
            earlier.append(entry)
        for each in earlier if entry.kind == "document" else ():
            sources = decision_of(each.value).sources
            differs = any(
                by == entry.source and overlap(at, subject_spans(each.subject)) for by, at in brought
            )
            if (
                not differs
                and (entry.source, each.owner, sources[0].entity_type if sources else None) in kinds
            ):
                id_ = _entry(each.kind, each.id, None, entry.source).id
                yield each._replace(id=id_, action=entry.action, source=entry.source, batch=entry.batch)


def _rounds(document: str, entries: dict[int, Entry]) -> Iterator[Entry]:
    splits = defaultdict(list)
    for seq, entry in entries.items():
        if entry.kind == "assignment" and not entry.supersedes:
            splits[entry.action].append(seq)
    for action, places in splits.items():
        if len(places) > 1:
            earlier = standing([e for seq, e in entries.items() if seq < places[0] and e.kind in ANSWERS])
            curators = [entries[seq].subject for seq in places]
            value = {"curators": curators, "answered": sorted({entry.subject for entry in earlier})}
            yield _entry("round", action, value, document, entries[places[0]].batch)


def _removals(document: str, entries: list[Entry]) -> Iterator[Entry]:
    """Keep hidden a document that was removed with its decisions, which would now keep it in the project."""
    log = DocumentLog(0, Document(""), entries)
    if not log.imported and (decided := log.decided):
        yield _entry("removal", "", sorted(decided), document)


def _gold_in_format_1(entries: list[Entry]) -> set[str]:
    said, assigned = defaultdict(list), defaultdict(set)
    for entry in standing(entries):
        if entry.kind in ANSWERS:
            said[entry.subject].append((entry, decision_of(entry.value)))
        for subject in entry.value if entry.kind == "assignment" else ():
            assigned[subject].add(entry.subject)
    gold = set()
    for subject, answers in said.items():
        settled = {id_ for entry, _ in answers for id_ in entry.value["settles"]}
        deciding = [decision for entry, decision in answers if entry.kind == "verdict"]
        given = [decision for entry, decision in answers if entry.kind == "decision"]
        if deciding:
            deciding += [decision for decision in given if settled and decision.id not in settled]
        elif assigned[subject] <= {decision.curator for decision in given}:
            deciding = given
        if len({decision.meaning for decision in deciding if decision.outcome != "unsure"}) == 1:
            gold.add(subject)
    return gold
