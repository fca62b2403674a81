"""Three curators work through two rounds to a published corpus, in which every mention is accounted for."""

import json
from collections import Counter

from tests.desk.helpers import CHILL, ILLNESS, add, document
from tests.world import COUGH
from wsd_desk.desk import Choice, Desk, projects, reviewing, teams
from wsd_desk.desk.exporting import Selection, export
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split

A, B, C = TEAM = "curator-a", "curator-b", "curator-c"
SPREADING, ROOM, CULTURE, ADDED, WIDENED = (4, 8), (21, 25), (31, 38), (9, 15), (21, 30)


def at(desk, number, span):
    return desk.document_state(document(number)).at((span,)).mention


def held(part):
    with Desk.open(part.path) as own:
        own.refresh()
        return {int(row.id) - 100 for row in own.lists.documents()}


def work(part, numbers=range(9), spreading=ILLNESS):
    """Answer what is open in these documents of a part, by the guideline unless told otherwise."""
    right = {SPREADING: spreading, ROOM: CHILL, ADDED: (COUGH,)}
    with Desk.open(part.path) as own:
        own.refresh()
        mentions = [m for m in own.lists.ordered("open", 99) if int(m.document.id) - 100 in numbers]
        own.decide([Choice(m, right.get(m.spans[0], m.candidates[:1])) for m in mentions])


def answers(path):
    with Desk.open(path) as desk:
        documents = desk.lists.answered_documents()
        return {a.id for each in documents for s in (each.states | each.removed).values() for a in s.answers}


def progress(desk):
    return {row.curator: (row.answered, row.waiting) for row in teams.team_status(desk).curators}


def test_two_rounds_account_for_every_mention(desk, tmp_path):
    desk.curator = "lead"
    desk.configure(columns=("mfs",), suggestion="mfs")
    add(desk, range(9))
    desk.set_guideline("cold", "Choose the temperature.")

    # In the first round three documents go to everybody, and two more to each.
    a, b, c = first = split(desk, TEAM, tmp_path / "round-1", overlap=1 / 3)
    one, two, three = shared = sorted(held(a) & held(b) & held(c))
    own_b, (late, later) = sorted(held(b) - {*shared}), sorted(held(c) - {*shared})
    work(b, spreading=CHILL)
    desk.set_guideline("cold", "A cold that spreads is the illness.")
    teams.write_update(desk, update := tmp_path / "guideline.wsdu")
    for part in first:
        with Desk.open(part.path) as own:
            teams.apply_update(own, update)
            assert own.lists.guidelines() == {("cold", ""): "A cold that spreads is the illness."}
    with Desk.open(b.path) as own:  # they go back over all but one document
        own.decide([Choice(at(own, number, SPREADING), ILLNESS) for number in (one, two, *own_b)])
        own.remove_mention(at(own, one, CULTURE))
        own.remove_mention(at(own, own_b[0], CULTURE))
    work(a)
    with Desk.open(a.path) as own:
        own.resize(at(own, one, ROOM), WIDENED)
        own.decide(Choice(own.add_mention(document(two), ADDED), (COUGH,)))
    work(c, [one, two])
    merge(desk, [part.path for part in first])
    assert progress(desk) == {A: (16, 0), B: (15, 1), C: (6, 10)}
    assert desk.lists.tally() == {"gold": 15, "disputed": 3, "waiting": 4, "open": 6}
    export(desk, early := tmp_path / "early.jsonl", selection=Selection(finished=True))
    assert len(early.read_text().splitlines()) == 4

    # In the second, the others take over from the third curator, who only gives an opinion.
    handout = teams.reassign(desk, C, [A, B], tmp_path / "round-2")
    assert handout.remarks == [
        f"4 mentions in 2 documents will do without {C}, since all those named have them already."
    ]
    for part in handout.parts:
        work(part)
    merge(desk, [part.path for part in handout.parts])
    (added,) = split(desk, [B], tmp_path / "additions")
    (opinion,) = teams.second_opinion(desk, [C], tmp_path / "opinions").parts
    assert (held(added), added.mentions, held(opinion), opinion.mentions) == ({two}, 1, {three}, 1)
    for part in (added, opinion):
        work(part)
    work(c, [late], spreading=CHILL)  # the unfinished part comes back after all
    merge(desk, [added.path, opinion.path, c.path])
    assert {waiting for _, waiting in progress(desk).values()} == {0}

    accepted = reviewing.accept_majority(desk, reviewing.disputes(desk))
    assert (len(accepted.settled), len(accepted.left)) == (3, 1)
    desk.decide(Choice(at(desk, late, SPREADING), ILLNESS), "adjudicated")
    export(desk, corpus := tmp_path / "corpus.jsonl", selection=Selection(finished=True))

    lines = [json.loads(line) for line in corpus.read_text().splitlines()]
    published = {(int(d["id"]) - 100, (m["start"], m["end"])): m for d in lines for m in d["mentions"]}
    found = {(number, span) for number in range(9) for span in (SPREADING, ROOM, CULTURE)}
    removed = {(n, spans[0]) for n in range(9) for spans in desk.document_state(document(n)).removed}
    assert removed == {(one, WIDENED), (own_b[0], CULTURE)}
    assert published.keys() == (found | {(two, ADDED), (one, WIDENED)}) - removed
    assert len(lines) == 9 and all(line["finished"] for line in lines)
    for span, concepts in ((SPREADING, ILLNESS), (ROOM, CHILL)):
        assert {tuple(published[number, span]["concepts"]) for number in range(9)} == {concepts}
    support = {place: (m["agreed"], m["answered"]) for place, m in published.items()}
    assert [support[number, SPREADING] for number in (one, three, late, later)] == [
        (3, 3),
        (2, 3),
        (1, 2),
        (1, 1),
    ]
    assert Counter(answered for _, answered in support.values()) == {1: 14, 2: 6, 3: 7}
    card = json.loads(corpus.with_name("corpus.jsonl.data-card.json").read_text())
    assert (card["mentions"], card["left_out"], card["annotated_once_share"]) == (27, {}, 14 / 27)
    assert "spreads" in card["guidelines"][0]["text"] and len(card["curators"]) == 4
    parts = *first, *handout.parts, added, opinion
    assert set().union(*(answers(part.path) for part in parts)) == answers(desk.path)
    assert projects.check(desk.path) == []
