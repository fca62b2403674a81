import pytest

from wsd_desk.desk.importing import import_documents
from wsd_desk.records import AnnotatedDocument, Document


@pytest.fixture
def on_term(desk, open_window, settle):
    """Call it with a term and some texts for the Term view on them."""

    def show(term, *texts):
        documents = (Document(text, str(number)) for number, text in enumerate(texts))
        import_documents(desk, map(AnnotatedDocument, documents), "texts")
        desk.refresh()
        window = open_window(desk)
        window.show_term(desk.term(term))
        settle()
        return window.terms

    return show
