"""Invented gold, and methods whose answers are known in advance."""

from types import SimpleNamespace

from tests import world
from wsd_desk.desk import Desk
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.vocabularies import import_vocabulary
from wsd_desk.evaluation.evaluator import Evaluator
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Answer, Concept, Decision, Document, Mention, Ranking, SemanticType

SECRET = "Zzqux"
TYPES = {"A": "T1", "B": "T2", "C": "T1"}
VOCABULARY = SimpleNamespace(
    concepts=lambda ids: {
        i: Concept(i, f"Sense {i}", types=(SemanticType(TYPES[i], "Type", f"Group {i}"),))
        for i in ids
        if i in TYPES
    }
)
BACKGROUND = SimpleNamespace(parts={"index"}, overlap=lambda pmids: len({"7", "8"} & pmids))


def answer(number, sense, term="cold", candidates="AB", *, pmid=None, says="", outcome="any", **decided):
    """`says` is what the methods `first` and `second` answer: a letter each, or ? for no answer."""
    document = Document(f"{term} {number} {says}", str(number if pmid is None else pmid))
    mention = Mention(document, ((0, len(term)),), term, tuple(candidates))
    return Answer(mention, Decision(outcome, tuple(sense), **decided))


class Told(Method):
    """Answers with a letter at the end of the document."""

    probabilities = True

    def score(self, mentions):
        return [self.ranking(m, m.document.text.rpartition(" ")[2][self.settings]) for m in mentions]

    def ranking(self, mention, letter):
        if letter == "?":
            return Ranking.cannot_tell("no definition")
        return Ranking({c: 0.8 if c == letter else 0.2 for c in mention.candidates})


class Memoriser(Method):
    """Right on any PMID that it was fitted on, and otherwise unable to tell."""

    learns = True

    def __init__(self, knowledge):
        super().__init__(knowledge)
        self.fits = []

    def fit(self, term, labels):
        self.fits.append((term, labels))
        self.known = {label.mention.document.id: label.concepts for label in labels}

    def score(self, mentions):
        return [
            Ranking({c: float(c in self.known[m.document.id]) for c in m.candidates})
            if m.document.id in self.known
            else Ranking.cannot_tell("unseen")
            for m in mentions
        ]


def method_for(spec, knowledge):
    if spec == "memoriser":
        return knowledge.shared(Memoriser)
    return Told(knowledge, ["first", "second"].index(spec))


def restricted_project(folder):
    """The world's gold, on a UMLS in which every preferred name comes from a restricted source and has `SECRET`."""
    names = world.write_rrf(folder / "umls") / "MRCONSO.RRF"
    rows = [line.split("|") for line in names.read_text().splitlines()]
    for row in rows:
        if row[2] == "P":
            row[11], row[14], row[15] = "SNOMEDCT_US", f"{SECRET}{row[0][-2:]}x {row[14]}", "9"
    names.write_text("".join("|".join(row) + "\n" for row in rows))
    import_vocabulary(names.parent, "umls")
    with Desk.create(folder / "umls.wsd", vocabulary="umls", background="world", columns=("mrd",)) as desk:
        import_files(desk, [world.write_msh_wsd(folder / "msh", per_sense=3)], as_gold=True)
    return desk.path


def evaluator(answers, **options):
    made = Evaluator(Knowledge(VOCABULARY, BACKGROUND), **{"method_for": method_for} | options)
    made.set_gold(answers)
    return made


def evaluated(answers, methods=("first",), **options):
    return evaluator(answers, **options).evaluate(methods)
