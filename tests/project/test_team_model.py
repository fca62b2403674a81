"""Random work by several curators in several files, held to the laws of gold after every step."""

from itertools import combinations, count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.desk.helpers import CHILL, ILLNESS, add, document, labelled
from wsd_desk.desk import Desk, projects, queues, teams
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge
from wsd_desk.desk.splitting import split
from wsd_desk.errors import DeskError
from wsd_desk.project.gold import counting

SPANS = [(4, 8), (0, 8), (4, 15), (21, 25), (21, 30), (39, 43)]
CORPORA = [
    [labelled(0, CHILL)],
    [labelled(0, CHILL), labelled(1, CHILL), labelled(0, ILLNESS, ((21, 30),))],
    [labelled(0, ILLNESS), labelled(1, CHILL, ((0, 8),))],
]
QUEUES = {"open": "reading", "waiting": "waiting", "unsure": "unsure", "disputed": "disputed"}

picks, spans, numbers = st.integers(0, 11), st.sampled_from(SPANS), st.integers(0, 1)
answers = st.sampled_from([{"concepts": CHILL}, {"concepts": ILLNESS}, {"outcome": "unsure"}])
adjudicating = st.sampled_from([False, False, False, True])


def states(desk, removed=False):
    documents = [desk.document_state(document(number)) for number in (0, 1)]
    return [
        state for each in documents for state in (each.states | (each.removed if removed else {})).values()
    ]


def counted(desk):
    """Every answer that counts, by its key, with its place."""
    return {a.key: (state.mention.key, a) for state in states(desk, True) for a in counting(state.stored)}


def outline(desk):
    return {s.mention.key: (s.status, s.gold and s.gold.meaning) for s in states(desk) if s.status != "open"}


def test_a_team_keeps_the_laws_of_gold(world_home, tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_desk.project.backups.back_up", lambda *_: None)
    names = count()

    def create(curator):
        path = tmp_path / f"{next(names)}.wsd"
        desk = Desk.create(path, curator, vocabulary="world", columns=("mfs",), suggestion="mfs")
        add(desk, [0, 1])
        return desk

    class Team(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.files = [create("lead"), create("other")]
            self.dropped = set()  # the answers that somebody who saw them has overruled or taken back
            self.shared = False
            self.before_split = set()
            self.lowered = False  # the lead has chosen to do with fewer answers

        def file(self, pick):
            return self.files[-1 - pick % len(self.files)]

        def gesture(self, pick, which, adjudicate, act):
            """Law 1: a gesture drops only answers on screen, and only such as its curator may overrule."""
            desk = self.file(pick)
            if not (shown := states(desk)):
                return
            shown.sort(key=lambda state: (not state.stored, state.mention.term != "cold"))
            state, before = shown[which % len(shown)], counted(desk)
            try:
                target = act(desk, state) or state.mention
            except DeskError as error:
                assert "already a decided mention" in str(error) and counted(desk).keys() == before.keys()
                return
            seen = {state.mention.spans, target.spans, *state.rival_spans}
            for key in before.keys() - counted(desk).keys():
                (_, place), answer = before[key]
                settling = adjudicate or any(a.curator == desk.curator for a in state.adjudications)
                assert place in seen and (settling or answer.curator in (None, desk.curator))
                self.dropped.add(key)

        @initialize(share=st.booleans())
        def begin(self, share):
            if share:
                self.split()

        @precondition(lambda self: not self.shared)
        @rule()
        def split(self):
            lead = self.files[0]
            if lead.lists.tally()["open"]:
                self.before_split = {state.mention.key for state in states(lead) if state.status != "open"}
                parts = split(lead, ["a", "b"], tmp_path / f"parts{next(names)}", overlap=1)
                self.shared = {s.mention.document for s in states(lead) if s.status == "open"}
                self.files += [Desk.open(part.path, part.curator.upper()) for part in parts]
                for part in self.files[2:]:
                    add(part, [0, 1])

        @rule(pick=picks, which=picks, answer=answers, adjudicate=adjudicating)
        def decide(self, pick, which, answer, adjudicate):
            how = "adjudicated" if adjudicate else "chosen"
            self.gesture(
                pick, which, adjudicate, lambda d, s: d.decide(Choice(s.mention, seen=s, **answer), how)
            )

        @rule(pick=picks, which=picks, span=spans, adjudicate=adjudicating)
        def resize(self, pick, which, span, adjudicate):
            self.gesture(
                pick, which, adjudicate, lambda d, s: d.resize(s.mention, span, adjudicate=adjudicate)
            )

        @rule(pick=picks, which=picks, adjudicate=adjudicating)
        def remove(self, pick, which, adjudicate):
            self.gesture(
                pick, which, adjudicate, lambda d, s: d.remove_mention(s.mention, adjudicate=adjudicate)
            )

        @rule(pick=picks, number=numbers, span=spans, answer=answers)
        def add_and_decide(self, pick, number, span, answer):
            desk = self.file(pick)
            before = counted(desk)
            mention = desk.add_mention(document(number), span)
            assert mention in desk.mentions(document(number))
            lost = before.keys() - counted(desk).keys()
            assert all(before[key][1].curator == desk.curator for key in lost)
            self.dropped |= lost
            self.gesture(pick, 0, False, lambda d, _: d.decide(Choice(mention, **answer)) or mention)

        @rule(pick=st.integers(0, 1), corpus=st.sampled_from(CORPORA), curator=st.sampled_from(["", "", "a"]))
        def import_(self, pick, corpus, curator):
            """Law 1: an import drops nothing, and revives nothing that was overruled here."""
            desk = self.files[pick]
            before = counted(desk)
            overruled = {a.key for state in states(desk, True) for a in state.stored} - before.keys()
            for again in (False, True):
                result = import_documents(desk, corpus, "corpus", as_gold=not curator, curator=curator)
                assert not (again and (result.decisions or result.disputes))
            assert before.keys() <= counted(desk).keys() and not overruled & counted(desk).keys()

        @rule(pick=st.integers(0, 1), which=picks)
        def remove_import(self, pick, which):
            desk = self.files[pick]
            if corpora := [row.id for row in desk.lists.imports() if row.name == "corpus"]:
                before, id_ = counted(desk), corpora[which % len(corpora)]
                desk.remove_import(id_)
                for key in before.keys() - counted(desk).keys():
                    assert {entry.source for entry in before[key][1].entries} == {id_}

        @rule(pick=st.integers(0, 1), others=st.lists(picks, min_size=1, max_size=3))
        def merge(self, pick, others):
            """Law 1: a merge drops only what somebody has overruled, and then brings no more."""
            desk = self.files[pick]
            paths = [self.file(other).path for other in others if self.file(other) is not desk]
            before = counted(desk)
            merge(desk, paths)
            lost = before.keys() - counted(desk).keys()
            assert lost <= self.dropped | self.overruled_anywhere() and not merge(desk, paths).changes

        def hand_out(self, write, *given):
            """Law 2: handing work out changes no answer, and no part holds one."""
            lead, name = self.files[0], f"helper-{next(names)}"
            before, gold = counted(lead).keys(), {s.mention.key for s in states(lead) if s.gold}
            try:
                (part,) = write(lead, *given, [name], tmp_path / name).parts
            except DeskError as error:
                assert " has no " in str(error) and not (tmp_path / name).exists()
                return
            assert counted(lead).keys() == before and gold == {s.mention.key for s in states(lead) if s.gold}
            self.files.append(own := Desk.open(part.path))
            add(own, [0, 1])
            assert not counted(own) and self.waiting(name) == part.mentions

        def waiting(self, name):
            name = self.files[0].curator_named(name)
            return sum(
                row.waiting for row in teams.team_status(self.files[0]).curators if row.curator == name
            )

        @rule(write=st.sampled_from([teams.second_opinion, teams.reannotate]))
        def ask_again(self, write):
            self.hand_out(write)

        @rule(curator=st.sampled_from("ab"))
        def reassign(self, curator):
            self.hand_out(teams.reassign, curator)
            assert not self.waiting(curator)

        @rule(curator=st.sampled_from("ab"))
        def release(self, curator):
            """Law 2: nothing waits for a curator who has been released, and undo brings it all back."""
            lead = self.files[0]
            if self.waiting(curator):
                before, answers = outline(lead), counted(lead).keys()
                teams.release_curator(lead, curator)
                assert counted(lead).keys() == answers and not self.waiting(curator)
                assert not any(lead.curator_named(curator) in state.awaited for state in states(lead))
                lead.undo()
                assert outline(lead) == before
                lead.redo()
                self.lowered = True

        @precondition(lambda self: self.shared)
        @rule(curator=st.sampled_from("ab"))
        def rename(self, curator):
            """Law 3: a new name changes nothing else, and joining two loses no answer."""
            lead = self.files[0]
            before, answers = outline(lead), counted(lead).keys()
            teams.rename_curator(lead, curator, f"name-{next(names)}")
            assert outline(lead) == before
            teams.rename_curator(lead, "a", "b", join=True)
            assert counted(lead).keys() == answers
            lead.undo()
            assert outline(lead) == before

        def overruled_anywhere(self):
            """An import that arrives after its correction is overruled without ever having counted there."""
            return {key for d in self.files for s in states(d, True) for a in s.stored for key in a.saw}

        @invariant()
        def nothing_shared_is_gold_on_one_word(self):
            gold = [s for s in states(self.files[0]) if s.gold and s.mention.document in (self.shared or ())]
            gold = [state for state in gold if state.mention.key not in self.before_split]
            team = set(map(self.files[0].curator_named, "ab"))
            for state in () if self.lowered else gold:
                agreeing = {a.curator for a in state.answers if a.meaning == state.gold.meaning}
                by_a_lead = state.gold.how == "adjudicated" and state.gold.curator not in team
                assert by_a_lead or len(agreeing) > 1
            for one, other in combinations(gold, 2):
                first, second = one.mention, other.mention
                if first.document == second.document and first.end > second.start:
                    answers = [*one.stored, *other.stored]
                    authors = [set().union(*(a.authors for a in s.stored)) for s in (one, other)]
                    assert set.intersection(*authors) or any(a.value.get("beside") for a in answers)

        @invariant()
        def whatever_is_not_gold_is_in_a_queue(self):
            for desk in self.files:
                desk.refresh()
                queued = {
                    (status, m.key)
                    for status, q in QUEUES.items()
                    for m in queues.upcoming(desk, q, None, 99)
                }
                assert queued == {(s.status, s.mention.key) for s in states(desk) if not s.gold}
                assert {a.mention.key for a in desk.gold()} == {s.mention.key for s in states(desk) if s.gold}

        def teardown(self):
            paths = [desk.path for desk in self.files]
            with create("") as one, create("") as other:
                merge(one, paths)
                for path in reversed(paths):
                    merge(other, [path])
                assert outline(one) == outline(other)
            for desk in self.files:
                desk.close()
            assert projects.check(paths[0]) == []

    run_state_machine_as_test(Team, settings=settings(max_examples=18, stateful_step_count=25))
