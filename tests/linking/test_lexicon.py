"""The lexicon follows gold a document at a time."""

from concurrent.futures import ThreadPoolExecutor

from tests.linking.gold import gold, mentions
from wsd_desk.linking.lexicon import GoldLexicon


def test_a_sense_counts_once_a_document_and_any_document_can_be_left_out():
    first, second = gold("A [cold|X1], a [cold|X1] and [colds|X2]."), gold("The [cold|X1].")
    lexicon = GoldLexicon([first, second])
    assert lexicon.senses("cold") == {"X1": 2, "X2": 1}
    assert lexicon.senses("cold", without=first.document.hash) == {"X1": 1}
    assert lexicon.usage("X1", without=second.document.hash) == (1, ("cold",))
    assert lexicon.concepts_only_in(first.document.hash) == ["X2"]


def test_an_update_replaces_a_document_and_senses_keep_their_order_of_first_use():
    lexicon = GoldLexicon([gold("A [cold|X2] [cough]."), gold("The [cold|X1].")])
    lexicon.update(gold("A [cold|X2] [cough|X3]."))
    assert list(lexicon.senses("cold").items()) == [("X2", 1), ("X1", 1)]
    lexicon.update(gold("A [cold|X4] [cough]."))
    assert (list(lexicon.senses("cold")), lexicon.senses("cough")) == (["X1", "X4"], {})
    assert lexicon.concepts() == {"X1", "X4"}


def test_a_removed_document_leaves_nothing_and_only_a_change_is_a_new_version():
    taught = gold("A [head cold|X1|Disease].")
    lexicon = GoldLexicon([taught])
    before = lexicon.version
    lexicon.update(gold("Nothing is [decided] here."))
    assert (lexicon.version, len(lexicon)) == (before, 1)
    lexicon.remove(taught.document.hash)
    assert lexicon.version != before
    assert taught.document.hash not in lexicon
    assert not (lexicon.concepts() or lexicon.senses_by_head("cold") or lexicon.entity_type("head cold"))


def test_a_short_form_teaches_its_long_form_too():
    lexicon = GoldLexicon([gold("In milk fever (MF), [MF|X1] and [MF relapses|X2] are common.")])
    assert lexicon.senses("MF") == lexicon.senses("milk fever") == {"X1": 1}
    assert lexicon.senses("milk fever relapse") == {"X2": 1}


def test_only_an_open_mention_sees_the_decisions_of_its_document():
    marked = "A [cold|X1], a [cold|X2] and a [cold]."
    lexicon = GoldLexicon([gold(marked)])
    assert list(map(lexicon.senses_beside, mentions(marked))) == [(), (), ("X1", "X2")]


def test_the_entity_type_is_that_of_the_term_in_the_sense_else_the_sense_else_the_term():
    texts = "[DM|X1|Modifier] one", "[dystrophy|X1|Disease] two", "[dystrophy|X1|Disease] [zork||Chemical]"
    lexicon = GoldLexicon(map(gold, texts))
    assert lexicon.entity_type("DM", "X1") == "Modifier"
    assert lexicon.entity_type("myotonia", "X1") == lexicon.entity_type(concept="X1") == "Disease"
    assert lexicon.entity_type("zork", "X9") == "Chemical"
    assert lexicon.entity_type("myotonia", "X9") == ""


def test_terms_are_found_by_likeness_whenever_they_came():
    lexicon = GoldLexicon([gold(" ".join(f"[filler {n}|F{n}]" for n in range(300)) + " [milk fever|X1]")])
    assert "milk fever" in lexicon.terms_like(["milk fevers of cows"], 1)
    lexicon.update(gold("[grass tetany|X2]"))
    assert lexicon.terms_like(["tetany", "fever"], 1) == {"grass tetany", "milk fever"}


def test_one_thread_reads_whole_documents_while_another_updates():
    lexicon = GoldLexicon()

    def write():
        for n in range(400):
            lexicon.update(gold(f"[cold|A{n}] [cold|B{n}] [term {n}|C{n}] in text {n}"))

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            assert len(lexicon.senses("cold")) % 2 == 0
            lexicon.terms_like(["term"], 3)
            lexicon.most_varied(3)
        writing.result()
    assert len(lexicon.senses("cold")) == 800
