"""Every method follows this protocol."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Evidence, Label, Mention, Ranking

PREPARED_MENTIONS = 300
"""A method is prepared on so many of a term's mentions. More would delay the first ranking for little gain."""
MAX_PROPOSED = 20
"""A method may add so many candidates to a mention. Any after them are left out."""
SLOW_BATCH = 2
"""Work that shows progress gives a slow method so many mentions at a time."""


@dataclass(frozen=True)
class NoSettings:
    """These are the settings of a method that has none."""


class Method(ABC):
    """A method scores the candidates of mentions, and explains a score.

    Terms are independent: `prepare` and `fit` replace what the method knew of one term and touch no other.
    Only `train` reaches across terms. It comes before `fit`, and replaces what the last `train` taught.
    After them, a mention's score depends neither on the batch nor on the order of its candidates.
    One thread uses a method at a time.
    """

    name: ClassVar[str] = "This method"
    """The registry sets this to the name under which it finds the method."""
    title: ClassVar[str] = ""
    """This says in a few words what it does, for lists of methods."""
    Settings: ClassVar[type] = NoSettings
    """This is a frozen dataclass whose fields are declared with `settings.setting`."""
    needs: ClassVar[frozenset[str]] = frozenset()
    """It cannot work without these parts of a background."""
    prepares: ClassVar[bool] = False
    """This says whether it looks at the term's other mentions."""
    learns: ClassVar[bool] = False
    """This says whether it is fitted on labels, and so must be cross-validated."""
    trains: ClassVar[bool] = False
    """This says whether it is trained on the labels of all terms at once. It then counts as one that learns."""
    proposes: ClassVar[bool] = False
    """This says whether it adds candidates of its own, which no other method is asked about."""
    slow: ClassVar[bool] = False
    """This says whether a mention may take it a second or more, so that it is given few at a time."""
    caches: ClassVar[bool] = False
    """This says whether it keeps its own answers. The guard then asks it anew each time, so a failure can pass."""
    holds_out: ClassVar[bool] = False
    """This says whether it scores a labelled mention without its document's labels. If not, the guard refits it."""
    probabilities: ClassVar[bool] = False
    """This says whether a mention's scores are probabilities."""

    progress: Progress = staticmethod(silent)
    """A slow method calls this while it waits, with any news as the stage, and so can be cancelled."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.trains is True:
            cls.learns = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        self.knowledge = knowledge
        self.settings = self.Settings() if settings is None else settings
        self.setup()

    def setup(self) -> None:  # noqa: B027
        """Make what the method needs from its knowledge and settings. A `DeskError` says why it cannot work."""

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:  # noqa: B027
        """Look at a term's mentions, without their labels."""

    def fit(self, term: str, labels: Sequence[Label]) -> None:  # noqa: B027
        """Learn from a term's labels."""

    def train(self, labels: Sequence[Label]) -> None:  # noqa: B027
        """Learn from the labels of all terms."""

    def propose(self, mentions: Sequence[Mention]) -> Sequence[Sequence[ConceptId]]:
        """Return further candidates for each mention, best first. `score` then finds them after the desk's."""
        return [()] * len(mentions)

    @abstractmethod
    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        """Return a ranking for each mention. The mentions may be of different terms."""

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        """Return the evidence behind one candidate's score, from the computation that gave it."""
        return Evidence(f"{self.name} does not explain its scores.")


def proposed_in(ranking: Ranking, mention: Mention) -> list[ConceptId]:
    """List the concepts that a method has scored beyond the mention's candidates, in the order it proposed them."""
    own = set(mention.candidates)
    return [concept for concept in ranking.scores if concept not in own]
