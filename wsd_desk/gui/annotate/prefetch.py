"""The mention on screen and the next few are ranked on the methods' thread, and then the document's others."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from wsd_desk.desk.curating.marks import Suggestion
from wsd_desk.desk.curating.states import is_open
from wsd_desk.desk.desk import DocumentState
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress
from wsd_desk.records import Mention, MentionKey, Ranking

Mentions = Callable[[], Sequence[Mention]]
MAX_KEPT = 200
_PAUSE_SECONDS = 0.5
_AT_ONCE = 6  # of a document's mentions; the one at hand never waits for more


class RankingPrefetcher(QObject):
    """A ranking that is known shows at once. It is asked for again each time, since the methods may have learned.

    Looking at a term's other mentions takes a method a while, so that waits until the curator pauses.
    So does ranking the whole document again after a decision, but for the mentions of that decision's term.
    """

    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[Mention, dict[str, Ranking]] = {}
        self.suggestions: dict[MentionKey, Suggestion] = {}
        """These are for the text. One that has changed says so, and is then read again."""
        self._document: DocumentState | None = None
        self._due: dict[MentionKey, Mention] = {}
        self._outdated = self._covering = False
        self._wanted: Mentions = list
        self._pause = tasks.timer(self, _PAUSE_SECONDS, self._rank_thoroughly, once=True)

    def of(self, mention: Mention) -> dict[str, Ranking]:
        return dict(self._known.get(mention, {}))

    def forget(self) -> None:
        self._known = {}  # a job that is under way writes to the old one
        self.suggestions, self._document = {}, None

    def cover(self, shown: DocumentState | None) -> None:
        """Get a suggestion for each open mention of the document on screen."""
        before, self._document = self._document, shown
        if not (shown and before and shown.document == before.document):
            self.suggestions, self._due, self._outdated, before = {}, {}, False, None
        states = shown.states if shown else {}
        decided = {s.mention.term for at, s in states.items() if before and s != before.states.get(at)}
        self._outdated |= bool(decided)
        self._queue(lambda mention: mention.term in decided or mention.key not in self.suggestions)

    def _queue(self, wanted: Callable[[Mention], bool]) -> None:
        states = self._document.states.values() if self._document else ()
        due = (s.mention for s in states if wanted(s.mention) and is_open(self._session.desk, s))
        self._due |= {mention.key: mention for mention in due}
        self._rank_due()

    def _rank_due(self) -> None:
        if self._covering or not self._due:
            return
        session, suggestions = self._session, self.suggestions
        some = [self._due.pop(key) for key in list(self._due)[:_AT_ONCE]]

        def rank(_: Progress) -> None:
            mentions = session.desk.candidates.complete(some)
            rankings = session.ranker.rank(mentions, session.desk.settings.suggestion, skip_prepare=True)
            for mention, ranking in zip(mentions, rankings, strict=True):
                _note(suggestions, mention, ranking)

        def ended() -> None:
            self._covering = False

        def done(_: None) -> None:
            self._rank_due()
            self.arrived.emit()

        self._covering = True
        session.methods.submit(rank, done, key="document").ended = ended

    def ask(self, mention: Mention, upcoming: Mentions) -> None:
        """Rank a mention, with the suggestion first, and then the mentions that `upcoming` names."""
        for old in list(self._known)[:-MAX_KEPT]:
            del self._known[old]
        suggesting, *others = self._specs()
        methods = self._session.methods
        methods.drop("thorough")
        methods.submit(self._ranking(lambda: [mention], others), key="columns", urgent=True)
        methods.submit(self._ranking(lambda: [mention], [suggesting]), key="suggestion", urgent=True)
        methods.submit(self._ranking(upcoming, self._specs()), key="ahead")
        self._wanted = lambda: [mention, *upcoming()]
        self._pause.start()

    def _rank_thoroughly(self) -> None:
        work = self._ranking(self._wanted, self._specs(), skip_prepare=False)
        self._session.methods.submit(work, key="thorough")
        if self._outdated:
            self._outdated = False
            self._queue(lambda _: True)

    def _specs(self) -> list[str]:
        settings = self._session.desk.settings
        return list(dict.fromkeys([settings.suggestion, *settings.columns]))

    def _ranking(self, mentions: Mentions, specs: list[str], skip_prepare: bool = True) -> tasks.Work[None]:
        session, known, suggestions = self._session, self._known, self.suggestions

        def rank(progress: Progress) -> None:
            for mention in map(session.desk.candidates.completed, mentions()):
                for spec in specs:
                    progress("Ranking", 0, 0)
                    ranking = session.ranker.rank([mention], spec, skip_prepare=skip_prepare)[0]
                    known.setdefault(mention, {})[spec] = ranking
                    if spec == session.desk.settings.suggestion:
                        _note(suggestions, mention, ranking)
                self.arrived.emit()  # Qt carries it to the GUI thread

        return rank


def _note(suggestions: dict[MentionKey, Suggestion], mention: Mention, ranking: Ranking) -> None:
    new = Suggestion.of(mention, ranking)
    old = suggestions.get(mention.key, new)
    changed = old.changed or old.concept not in ("", new.concept)
    suggestions[mention.key] = new._replace(changed=changed)
