"""The method asks this user's server about one mention at a time."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cachetools import TTLCache

from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.methods.llm import cache, server
from wsd_desk.methods.llm.chat import Chat, ServerRefusal
from wsd_desk.methods.llm.question import ModelQuestion, Reply, UnusableReply, question_for
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.phrases import counted
from wsd_desk.records import Caveat, Clue, Clues, Concept, ConceptId, Evidence, Mention, Ranking
from wsd_desk.vocabulary.licence import Licence, VocabularyAlone

NOT_SET_UP = "no language model is set up"
REST_SECONDS = 30.0
"""A question that failed is not put again so soon. Nor is any other, once several in a row have failed."""
_MAX_FAILURES = 3
_MAX_REMEMBERED = 1000  # failures


class Llm(Method):
    title = "A language model of your choice, which is sent the text"
    slow = caches = True

    @dataclass(frozen=True)
    class Settings:
        reach: int = setting(
            1000, "Characters that are sent on each side of the mention.", minimum=20, maximum=5000
        )

    def setup(self) -> None:
        source = VocabularyAlone(self.knowledge.vocabulary, self.knowledge.defined)
        self._licence = Licence(source, umls_definitions=True)
        self._failed: TTLCache[Path, str] = TTLCache(_MAX_REMEMBERED, REST_SECONDS)
        self._chat: Chat | None = None
        self._failures, self._last_failure = 0, ("", 0.0)

    def question(self, mention: Mention, send_restricted: bool = False) -> ModelQuestion:
        """Word what would be sent about a mention."""
        concept = self._whole if send_restricted else self._licence.concept
        return question_for(mention, concept, self.settings.reach)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [self._rank(mention) for mention in mentions]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        target, question, reply = self._answer(mention)
        chosen = question.senses[reply.choice - 1] if reply.choice else ()
        what = " or ".join(self._whole(id_).name or id_ for id_ in chosen) or "none of the candidates"
        summary = f"The model {target.model} chose {'this sense' if chosen == (concept,) else what}."
        why = f"it says “{reply.reason}”" if reply.reason else "it gave no reason"
        sent = tuple(Clue(line) for line in question.text.splitlines() if line)
        return Evidence(summary, (Clues("What was sent", sent),), reasons=(Clue(summary), Clue(why)))

    def _rank(self, mention: Mention) -> Ranking:
        try:
            _, question, reply = self._answer(mention)
        except Cancelled:
            raise
        except DeskError as error:
            return Ranking.cannot_tell(str(error))
        caveat = f"{counted(question.nameless, 'candidate')} went without a name" if question.nameless else ""
        if not reply.choice:
            return Ranking({}, Caveat.NONE_FITS, caveat, rationale=reply.reason)
        chosen = question.senses[reply.choice - 1]
        scores = {id_: (id_ in chosen) / len(chosen) for id_ in mention.candidates}
        return Ranking(scores, caveat, rationale=reply.reason)

    def _answer(self, mention: Mention) -> tuple[server.ModelServer, ModelQuestion, Reply]:
        """The setting is read for each question, so that turning the model off stops it in every window."""
        if not (target := server.load()):
            raise DeskError(NOT_SET_UP)
        question = self.question(mention, target.send_restricted)
        place = cache.place(target, question)
        if not (reply := cache.read(place, question)):
            reply = self._ask(target, question, place)
            cache.write(place, reply)
        return target, question, reply

    def _ask(self, target: server.ModelServer, question: ModelQuestion, place: Path) -> Reply:
        if not self._chat or self._chat.server != target:
            self._failed.clear()
            self._chat, self._failures = Chat(target, target.key()), 0
        problem, when = self._last_failure
        if self._failures >= _MAX_FAILURES and time.monotonic() < when + REST_SECONDS:
            raise DeskError(problem)
        if known := self._failed.get(place):
            raise DeskError(known)
        try:
            reply = self._chat.ask(question, self.progress)
        except Cancelled:
            raise
        except DeskError as error:
            if isinstance(error, ServerRefusal) and error.status in (401, 403):
                self._chat = Chat(target, target.key())  # the user may since have given another
            self._failures = 0 if isinstance(error, UnusableReply) else self._failures + 1
            self._failed[place], self._last_failure = str(error), (str(error), time.monotonic())
            raise
        self._failures = 0
        return reply

    def _whole(self, id_: ConceptId) -> Concept:
        return self.knowledge.concept(id_) or Concept(id_, "")
