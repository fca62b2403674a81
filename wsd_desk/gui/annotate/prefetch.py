"""The mention on screen and the next few are ranked on their methods' threads before they are wanted."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from wsd_desk.gui import tasks
from wsd_desk.gui.annotate.suggesting import DocumentSuggester
from wsd_desk.gui.session import Session
from wsd_desk.iterables import grouped
from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Mention, MentionKey, Ranking

Mentions = Callable[[], Sequence[Mention]]
MAX_KEPT = 200
_PAUSE_SECONDS = 0.5


class RankingPrefetcher(QObject):
    """A ranking that is known shows at once. It is asked for again each time, since the methods may have learned.

    Looking at a term's other mentions takes a method a while, so that waits until the curator pauses.
    A slow method is asked only about the mention at hand and the next.
    """

    arrived = Signal()
    paused = Signal()
    looked_ahead = Signal()

    def __init__(self, session: Session, suggester: DocumentSuggester) -> None:
        super().__init__(session)
        self._session, self._suggester = session, suggester
        self._known: dict[tuple[MentionKey, frozenset[ConceptId]], dict[str, Ranking]] = {}
        self._wanted: list[Mention] = []
        self._used: list[tasks.Worker] = []
        self._pause = tasks.timer(self, _PAUSE_SECONDS, self._rank_thoroughly, once=True)

    def of(self, mention: Mention) -> dict[str, Ranking]:
        return dict(self._known.get(_identity(mention), {}))

    def forget(self) -> None:
        self._known = {}  # a job that is under way writes to the old one

    def ask(self, mention: Mention, upcoming: Mentions) -> None:
        """Rank a mention's candidates, with the suggestion first, and then the mentions that `upcoming` names."""
        for old in list(self._known)[:-MAX_KEPT]:
            del self._known[old]
        session, complete = self._session, self._session.desk.candidates.complete
        suggesting, lanes = session.desk.settings.suggestion, self._lanes()
        for worker in self._used:
            for key in ("columns", "suggestion", "ahead", "thorough"):
                worker.drop(key)
        self._used, self._wanted = list(lanes), [mention]
        for worker, specs in lanes.items():
            if others := [spec for spec in specs if spec != suggesting]:
                worker.submit(self._ranking([mention], others), key="columns", urgent=True)
        first = self._ranking([mention], [suggesting])
        session.worker_for(suggesting).submit(first, key="suggestion", urgent=True)

        def look_ahead(ahead: list[Mention]) -> None:
            self._wanted = [mention, *ahead]
            self.looked_ahead.emit()
            session.read_ahead([each for each in ahead if each.document != mention.document])
            for worker, specs in self._lanes().items():
                worker.submit(self._ranking(ahead, specs, most_if_slow=1), key="ahead")

        session.methods.submit(lambda _: complete(upcoming()), look_ahead, key="ahead")
        self._pause.start()

    def _rank_thoroughly(self) -> None:
        for worker, specs in self._lanes().items():
            worker.submit(
                self._ranking(self._wanted, specs, most_if_slow=2, skip_prepare=False), key="thorough"
            )
        self.paused.emit()

    def _lanes(self) -> dict[tasks.Worker, list[str]]:
        """Group the methods by their threads."""
        session, settings = self._session, self._session.desk.settings
        specs = dict.fromkeys([settings.suggestion, *settings.columns])
        return {session.methods: []} | grouped((session.worker_for(spec), spec) for spec in specs)

    def _ranking(
        self, mentions: list[Mention], specs: list[str], most_if_slow: int = 1, skip_prepare: bool = True
    ) -> tasks.Work[None]:
        session, known, suggestions = self._session, self._known, self._suggester.suggestions

        def rank_one(mention: Mention, spec: str, progress: Progress) -> None:
            cells = known.setdefault(_identity(mention), {})

            def waiting(news: str, done: int, total: int) -> None:
                """An answer on its way is awaited, since it is paid for. A pause before a new try is not."""
                if news:
                    progress(news, done, total)
                    told = Ranking.cannot_tell(news.removeprefix(f"{spec.partition(':')[0]}: "))
                    if cells.get(spec) != told:
                        cells[spec] = told
                        self.arrived.emit()

            (ranking,) = session.ranker.rank([mention], spec, skip_prepare=skip_prepare, progress=waiting)
            cells[spec] = ranking
            if spec == session.desk.settings.suggestion:
                suggestions.note(mention, ranking)

        def rank(progress: Progress) -> None:
            for place, mention in enumerate(mentions):
                for spec in specs:
                    progress("Ranking", 0, 0)
                    if place < most_if_slow or not session.ranker.is_slow(spec):
                        rank_one(mention, spec, progress)
                self.arrived.emit()  # Qt carries it to the GUI thread

        return rank


def _identity(mention: Mention) -> tuple[MentionKey, frozenset[ConceptId]]:
    """A ranking still holds when gold has changed the order of the candidates."""
    return mention.key, frozenset(mention.candidates)
