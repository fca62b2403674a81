"""The mention on screen and the next few are ranked on the methods' thread before they are wanted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from wsd_desk.gui import tasks
from wsd_desk.gui.annotate.suggesting import DocumentSuggester
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Mention, MentionKey, Ranking

Mentions = Callable[[], Sequence[Mention]]
MAX_KEPT = 200
_PAUSE_SECONDS = 0.5


class RankingPrefetcher(QObject):
    """A ranking that is known shows at once. It is asked for again each time, since the methods may have learned.

    Looking at a term's other mentions takes a method a while, so that waits until the curator pauses.
    """

    arrived = Signal()
    paused = Signal()
    looked_ahead = Signal()

    def __init__(self, session: Session, suggester: DocumentSuggester) -> None:
        super().__init__(session)
        self._session, self._suggester = session, suggester
        self._known: dict[tuple[MentionKey, frozenset[ConceptId]], dict[str, Ranking]] = {}
        self._wanted: Mentions = list
        self._pause = tasks.timer(self, _PAUSE_SECONDS, self._rank_thoroughly, once=True)

    def of(self, mention: Mention) -> dict[str, Ranking]:
        return dict(self._known.get(_identity(mention), {}))

    def forget(self) -> None:
        self._known = {}  # a job that is under way writes to the old one

    def ask(self, mention: Mention, upcoming: Mentions) -> None:
        """Rank a mention's candidates, with the suggestion first, and then the mentions that `upcoming` names."""
        for old in list(self._known)[:-MAX_KEPT]:
            del self._known[old]
        suggesting, *others = self._specs()
        methods, complete = self._session.methods, self._session.desk.candidates.complete
        methods.drop("thorough")
        methods.submit(self._ranking(lambda: [mention], others), key="columns", urgent=True)
        methods.submit(self._ranking(lambda: [mention], [suggesting]), key="suggestion", urgent=True)
        ahead = self._ranking(lambda: complete(upcoming()), self._specs())
        methods.submit(ahead, lambda _: self.looked_ahead.emit(), key="ahead")
        self._wanted = lambda: [mention, *complete(upcoming())]
        self._pause.start()

    def _rank_thoroughly(self) -> None:
        work = self._ranking(self._wanted, self._specs(), skip_prepare=False)
        self._session.methods.submit(work, key="thorough")
        self.paused.emit()

    def _specs(self) -> list[str]:
        settings = self._session.desk.settings
        return list(dict.fromkeys([settings.suggestion, *settings.columns]))

    def _ranking(self, mentions: Mentions, specs: list[str], skip_prepare: bool = True) -> tasks.Work[None]:
        session, known, suggestions = self._session, self._known, self._suggester.suggestions

        def rank(progress: Progress) -> None:
            for mention in mentions():
                for spec in specs:
                    progress("Ranking", 0, 0)
                    ranking = session.ranker.rank([mention], spec, skip_prepare=skip_prepare)[0]
                    known.setdefault(_identity(mention), {})[spec] = ranking
                    if spec == session.desk.settings.suggestion:
                        suggestions.note(mention, ranking)
                self.arrived.emit()  # Qt carries it to the GUI thread

        return rank


def _identity(mention: Mention) -> tuple[MentionKey, frozenset[ConceptId]]:
    """A ranking still holds when gold has changed the order of the candidates."""
    return mention.key, frozenset(mention.candidates)
