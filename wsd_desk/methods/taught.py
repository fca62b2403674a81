"""Methods are made here for one body of training gold: a project's, or a fold's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.methods import registry
from wsd_desk.methods.guard import Guarded
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import GoldDocument, Label


class TaughtMethods:
    """Methods that learn get the lexicon of this `gold`, which is made of it unless given. The others get none."""

    def __init__(
        self, knowledge: Knowledge, gold: Sequence[GoldDocument], lexicon: GoldLexicon | None = None
    ) -> None:
        self.knowledge = replace(knowledge, lexicon=GoldLexicon()) if knowledge.lexicon else knowledge
        self.gold, self._lexicon = gold, lexicon
        self._trained: dict[str, Guarded] = {}

    @cached_property
    def lexicon(self) -> GoldLexicon:
        return GoldLexicon(self.gold) if self._lexicon is None else self._lexicon

    @cached_property
    def labels(self) -> dict[str, list[Label]]:
        """These are each term's labels that name a concept."""
        return grouped((x.mention.term, x) for each in self.gold for x in each.labels if x.concepts)

    def linker(self) -> Linker:
        """Make a linker that knows the gold."""
        return self.knowledge.linker.with_lexicon(self.lexicon)

    def method(self, spec: str, linker: Linker | None = None) -> Guarded:
        """Return a method for the caller to prepare and fit, to rank the candidates of `linker`.

        One that trains across terms has been trained, which is done once for all callers.
        """
        kind = registry.method_class(spec)
        if not kind.learns:
            return (registry.create if kind.prepares else registry.get)(spec, self.knowledge)
        if spec in self._trained:
            return self._trained[spec]
        method = registry.create(spec, self.knowledge.with_linker(linker or self.linker()))
        method.by_document = True
        if method.trains:
            method.train(list(chain.from_iterable(self.labels.values())))
            self._trained[spec] = method
        return method
