"""Rankings for the mention on screen and the next few, made on the methods' thread before they are wanted."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from wsd_desk.gui.session import Session
from wsd_desk.progress import Progress
from wsd_desk.records import Mention, Ranking

_KEPT = 200


class Rankings(QObject):
    """What is known shows at once. It is asked for again each time, since the methods may have learned."""

    arrived = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[Mention, dict[str, Ranking]] = {}

    def of(self, mention: Mention) -> dict[str, Ranking]:
        return dict(self._known.get(mention, {}))

    def forget(self) -> None:
        self._known = {}  # a job that is under way writes to the old one

    def ask(self, mention: Mention, upcoming: Callable[[], Sequence[Mention]]) -> None:
        """Rank a mention, with the suggestion first, and then the mentions that `upcoming` names."""
        worker, settings, known = self._session.methods, self._session.desk.settings, self._known
        specs = list(dict.fromkeys([settings.suggestion, *settings.columns]))

        def rank(each: Mention, some: Sequence[str], progress: Progress) -> None:
            for spec in some:
                progress("Ranking", 0, 0)
                known.setdefault(each, {})[spec] = self._session.ranker.rank([each], spec)[0]

        def rank_ahead(progress: Progress) -> None:
            for each in map(self._session.desk.with_senses, upcoming()):
                rank(each, [spec for spec in specs if spec not in known.get(each, ())], progress)

        for old in list(known)[:-_KEPT]:
            del known[old]
        for place, spec in reversed(list(enumerate(specs))):
            job = partial(rank, mention, [spec])
            worker.submit(job, lambda _: self.arrived.emit(), key=("rank", place), urgent=True)
        worker.submit(rank_ahead, lambda _: self.arrived.emit(), key="ahead")
