"""Small steps that the tests of projects share."""

from tests.world import COLD_TEMPERATURE, COMMON_COLD
from wsd_desk.desk import Desk
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_documents
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Document, Mention

ILLNESS, CHILL = (COMMON_COLD,), (COLD_TEMPERATURE,)


def document(number):
    """It has `cold` at 4-8 and 21-25, and `culture` at 31-38."""
    return Document(f"The cold spread. The cold room culture grew in trial {number}.", str(100 + number), 16)


def add(desk, numbers, name="texts"):
    imported = import_documents(desk, [AnnotatedDocument(document(n)) for n in numbers], name)
    desk.refresh()
    return imported


def labelled(number, concepts, spans=((4, 8),), **fields):
    mention = Mention(document(number), spans, "", (), "imported")
    return AnnotatedDocument(mention.document, (Answer(mention, Decision("any", concepts, **fields)),))


def first(desk, number=0):
    return desk.mentions(document(number))[0]


def decide(desk, concepts, number=0, curator=None, how="chosen"):
    own, desk.curator = desk.curator, curator or desk.curator
    outcome = {"outcome": concepts} if isinstance(concepts, str) else {"concepts": concepts}
    desk.decide(Choice(first(desk, number), **outcome), how)
    desk.curator = own


def gold(desk):
    return {
        (a.mention.document.id, a.mention.start): a.decision.concepts or a.decision.outcome
        for a in desk.gold()
    }


def state(desk, number=0):
    return desk.mention_state(first(desk, number)).status


def another(desk, name, curator):
    return Desk.create(desk.path.with_name(name), curator, vocabulary="world", background="world")


def texts(desk, *written):
    """Import documents numbered from 1, and give them."""
    documents = [Document(text, str(number)) for number, text in enumerate(written, 1)]
    import_documents(desk, map(AnnotatedDocument, documents), "texts")
    desk.refresh()
    return documents


def marked(desk, document):
    return [mention.text for mention in desk.mentions(document)]


def mention(desk, document, text):
    return next(each for each in desk.mentions(document) if each.text == text)
