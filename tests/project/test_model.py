"""Random work on a project, checked after every step against a model that keeps whole snapshots."""

from copy import deepcopy
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.desk.helpers import CHILL, ILLNESS, add, decide, document, first, labelled
from wsd_desk.desk import Desk, projects
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.desk.merging import merge

numbers, senses = st.integers(0, 3), st.sampled_from([ILLNESS, CHILL])


def test_a_project_behaves_as_its_model(world_home, tmp_path):
    names = count()

    def create(curator):
        return Desk.create(tmp_path / f"{next(names)}.wsd", curator, vocabulary="world")

    class Work(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.desk = create("a")
            self.present, self.answers = set(), {}  # answers by document, then by curator
            self.imports = set()  # what each import brought
            self.past, self.future = [], []

        def snapshot(self):
            return deepcopy((self.present, self.answers, self.imports))

        def changing(self):
            self.past.append(self.snapshot())
            self.future = []

        def answer(self, number, curator, sense):
            self.answers.setdefault(number, {})[curator] = {sense}

        @rule(new=st.sets(numbers, min_size=1))
        def import_texts(self, new):
            add(self.desk, sorted(new))
            if new - self.present or frozenset(new) not in self.imports:
                self.changing()
                self.imports.add(frozenset(new))
                self.present |= new

        @rule(number=numbers, sense=senses)
        def import_answer(self, number, sense):
            import_documents(self.desk, [labelled(number, sense)], "corpus", curator="b")
            if number not in self.present or (number, sense) not in self.imports:
                self.changing()
                self.present.add(number)
                self.imports.add((number, sense))
                self.answers.setdefault(number, {}).setdefault("b", set()).add(sense)

        @precondition(lambda self: self.present)
        @rule(data=st.data(), sense=senses)
        def decide_one_or_many(self, data, sense):
            chosen = data.draw(st.sets(st.sampled_from(sorted(self.present)), min_size=1))
            choices = [Choice(first(self.desk, number), sense) for number in chosen]
            self.desk.decide(choices, "bulk" if len(chosen) > 1 else "chosen")
            self.changing()
            for number in chosen:
                self.answer(number, "a", sense)

        @precondition(lambda self: self.present)
        @rule(data=st.data())
        def remove(self, data):
            number = data.draw(st.sampled_from(sorted(self.present)))
            self.desk.remove_document(document(number))
            self.changing()
            self.present.remove(number)

        @rule(number=numbers, sense=senses)
        def merge_twice(self, number, sense):
            with create(curator := f"c{next(names)}") as other:
                add(other, [number])
                decide(other, sense, number)
            for _ in range(2):
                merge(self.desk, [other.path])
            self.changing()
            self.present.add(number)
            self.answer(number, curator, sense)

        @rule(redo=st.booleans())
        def undo_or_redo(self, redo):
            source, sink = (self.future, self.past) if redo else (self.past, self.future)
            assert bool(self.desk.redo() if redo else self.desk.undo()) == bool(source)
            if source:
                sink.append(self.snapshot())
                self.present, self.answers, self.imports = source.pop()

        @rule()
        def reopen(self):
            self.desk.close()
            self.desk = Desk.open(self.desk.path, "a")

        @invariant()
        def agrees(self):
            found = {int(s.mention.document.id) - 100: s for s in self.desk.lists.answered()}
            expected = {number: given for number, given in self.answers.items() if number in self.present}
            assert {n: {(a.curator, a.concepts) for a in s.answers} for n, s in found.items()} == {
                n: {(who, sense) for who in given for sense in given[who]} for n, given in expected.items()
            }
            agreed = {number for number, given in expected.items() if len(set.union(*given.values())) == 1}
            assert {number for number, s in found.items() if s.gold} == agreed
            assert {int(row.id) - 100 for row in self.desk.lists.documents()} == self.present
            tally = self.desk.lists.tally()
            assert (tally["gold"], tally.total()) == (len(agreed), 3 * len(self.present))

        def teardown(self):
            self.desk.close()
            assert projects.check(self.desk.path) == []

    run_state_machine_as_test(Work, settings=settings(max_examples=25, stateful_step_count=30))
