"""Gold teaches the finder which spans to mark."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.errors import Cancelled
from wsd_desk.linking.scope import TermFinder
from wsd_desk.linking.spans import SpanFinder, SpanModel, best_spans, model, sheet, tagger
from wsd_desk.linking.spans.counts import MARKED, UNMARKED, Counting
from wsd_desk.linking.spans.symbols import symbols_of
from wsd_desk.records import Document, GoldDocument, Label, Mention
from wsd_desk.text import pieces
from wsd_desk.vocabulary import Highlights

EVERY = Highlights(every_concept=True)
DISEASES = [
    "asthma",
    "epilepsy",
    "pneumonia",
    "hypertension",
    "psoriasis",
    "glaucoma",
    "hepatitis",
    "migraine",
    "anemia",
    "gout",
]
DRUGS = ["aspirin", "morphine", "heparin", "warfarin", "digoxin", "lithium", "cisplatin", "diazepam"]
SENTENCES = (
    "Patients with [{}|Disease] were given [{}|Chemical] in hospital.",
    "We found [{}|Disease] in the liver of rats after [{}|Chemical].",
    "In children, [{}|Disease] and [glumness|Disease] follow the use of [{}|Chemical].",
    "Blood was taken for [chronic {}|Disease] while [{}|Chemical] was withheld from the women.",
)


@pytest.fixture(scope="module")
def sources():
    return open_vocabulary(None), open_background(None)


def gold(vocabulary, written, finished=True):
    """`[text|type]` is marked, and `[text|]` rejected."""
    document, labels, rejected, removed = Document(re.sub(r"\[|\|\w*]", "", written)), [], [], 0
    for found in re.finditer(r"\[([^|]+)\|(\w*)]", written):
        start, (text, kind) = found.start() - removed, found.groups()
        removed += len(found[0]) - len(text)
        mention = Mention(document, ((start, start + len(text)),), vocabulary.term(text), (), "added", kind)
        labels.append(Label(mention, vocabulary.senses(text)[:1])) if kind else rejected.append(mention)
    return GoldDocument(document, tuple(labels), tuple(rejected), finished)


def corpus(vocabulary, count):
    draw = random.Random(1)
    return [
        gold(
            vocabulary,
            " ".join(s.format(draw.choice(DISEASES), draw.choice(DRUGS)) for s in draw.sample(SENTENCES, 3)),
        )
        for _ in range(count)
    ]


@pytest.fixture(scope="module")
def trained(sources):
    return SpanModel.trained(corpus(sources[0], 20), *sources)


def marks(taught, text, highlights=EVERY, terms=()):
    finder = SpanFinder(TermFinder(taught.symbols.vocabulary, highlights, terms), taught)
    return [mention.text for mention in finder.mentions(Document(text))]


@pytest.mark.parametrize("count", [5, 20])
def test_a_little_gold_teaches_which_types_are_marked(sources, count):
    text = "Patients with tuberculosis were given haloperidol, and the kidney of mice was weighed."
    assert {"kidney", "mice"} < {m.text for m in TermFinder(sources[0], EVERY).mentions(Document(text))}
    found = SpanFinder(TermFinder(sources[0], EVERY), SpanModel.trained(corpus(sources[0], count), *sources))
    typed = [(mention.text, mention.entity_type) for mention in found.mentions(Document(text))]
    assert typed == [("tuberculosis", "Disease"), ("haloperidol", "Chemical")]


def test_it_learns_new_strings_and_where_spans_begin(trained):
    text = "Glumness was rare. Blood was taken for chronic diarrhea while heparin was withheld."
    assert marks(trained, text) == ["Glumness", "chronic diarrhea", "heparin"]


def test_a_short_form_follows_its_long_form(trained):
    text = (
        "Patients with myocardial infarction (MI) and women in hospital (WH). Later MI and WH were compared."
    )
    assert marks(trained, text) == ["myocardial infarction", "MI", "MI"]


def test_the_scope_holds_whatever_the_model_says(trained):
    text = "We found asthma in the liver of rats after aspirin."
    assert marks(trained, text) == ["asthma", "aspirin"]
    assert marks(trained, text, terms=["liver"]) == ["asthma", "liver", "aspirin"]
    assert marks(trained, text, replace(EVERY, ignored=frozenset({"asthma"}))) == ["aspirin"]
    assert marks(trained, text, replace(EVERY, groups=frozenset({"Disorders"}))) == ["asthma"]


def test_unfinished_documents_teach_only_what_was_decided(sources):
    decided = gold(sources[0], "Her [glumness|Disease] began in the [liver|] with asthma.", finished=False)
    assert marks(SpanModel.trained([decided], *sources), "Asthma, liver, kidney and glumness.") == [
        *("Asthma", "kidney", "glumness")
    ]


def test_their_strings_count_beside_finished_ones(sources):
    told = [gold(sources[0], f"Case {n} had [wibble|Disease].", finished=False) for n in range(3)]
    assert "wibble" in marks(SpanModel.trained(corpus(sources[0], 20) + told, *sources), "Some had wibble.")


def test_beyond_the_cap_only_decisions_are_read(sources, monkeypatch):
    monkeypatch.setattr(model, "MAX_CHARACTERS", 1000)
    read, learn = [], model.learn
    monkeypatch.setattr(model, "learn", lambda *given: read.extend(map(len, given[:2])) or learn(*given))
    SpanModel.trained(corpus(sources[0], 20), *sources)
    assert sum(read) == 20 and 4 <= read[0] <= 7


@pytest.mark.parametrize("text", ["", " ", "…", "x", "a " * 30, "(", "\U0001f9ea"])
def test_texts_without_mentions(trained, text):
    assert marks(trained, text) == []


def test_a_long_text_is_cut_into_pieces_with_its_own_offsets(trained, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_PIECE", 200)
    assert (
        marks(trained, "We found asthma in the liver of rats after aspirin. " * 20)
        == ["asthma", "aspirin"] * 20
    )


def test_a_document_s_spans_do_not_depend_on_the_batch(sources, trained):
    finder = SpanFinder(TermFinder(sources[0], EVERY), trained)
    documents = [Document(text) for text in ("Chronic", "gout and aspirin", "", "Gout. Lithium")]
    for document, together in zip(documents, finder.proposals(documents, 0.05), strict=True):
        (alone,) = finder.proposals([document], 0.05)
        assert [each.mention for each in alone] == [each.mention for each in together]
        assert [each.probability for each in alone] == pytest.approx([p for _, p, _ in together], abs=1e-4)


def test_a_model_is_saved_under_its_data_and_is_the_same_each_time(sources, home, monkeypatch):
    documents = corpus(sources[0], 6)
    first = SpanModel.trained(documents, *sources)
    (path,) = (home / "cache").glob("spans-*")
    path.write_bytes(path.read_bytes()[:500])
    assert SpanModel.saved(first.key, *sources) is None
    again = SpanModel.trained(documents[::-1], *sources)
    assert again.key == first.key != SpanModel.trained(documents[1:], *sources).key
    monkeypatch.setattr(model, "_train", None)
    text, terms = [Document("Gout, glumness and morphine in rats.")], TermFinder(sources[0], EVERY)
    found = [
        SpanFinder(terms, m).proposals(text, 0)
        for m in (first, again, SpanModel.trained(documents, *sources))
    ]
    assert found[0] == found[1] == found[2] and len(found[0][0]) >= 3


def test_training_reports_progress_and_can_be_cancelled(sources, home):
    seen = []

    def progress(stage, done, total):
        seen.append(done)
        if done > 50:
            raise Cancelled

    with pytest.raises(Cancelled):
        SpanModel.trained(corpus(sources[0], 6), *sources, progress)
    assert seen == sorted(seen) and len(set(seen)) > 10
    assert not list(home.rglob("spans-*"))


def test_the_best_spans_have_the_greatest_gain_in_all():
    spans = [(0, 10), (0, 4), (5, 10), (12, 14)]
    assert best_spans(spans, [0.8, 0.6, 0.7, 0.2], 0.3) == [1, 2]
    assert best_spans(spans, [0.8, 0.6, 0.7, 0.2], 0.55) == [0]


def test_counts_leave_a_text_out():
    keys, texts = np.array([7 << 40] * 5 + [9 << 40], np.uint64), np.array([0, 0, 0, 0, 1, 1])
    counting = Counting(keys, texts, np.array([MARKED] * 4 + [UNMARKED, MARKED]))
    assert counting.whole.get(np.array([7 << 40, 8 << 40], np.uint64)).tolist() == [[2, 0, 1], [0, 0, 0]]
    assert counting.without(keys[3:], texts[3:]).tolist() == [[0, 0, 1], [2, 0, 0], [0, 0, 0]]


def test_the_tagger_s_gradient_is_that_of_its_loss(sources):
    laid = sheet.Sheet(["Chronic liver failure (CLF) after aspirin.", "Gout"], symbols_of(*sources))
    marked, folds = np.array([laid.cell(0, (0, 21))]), np.array([0, 1])
    step = tagger._Step(laid, marked, folds, np.unique(laid.bags.features))
    draw, width = np.random.default_rng(0), tagger.ROLES * (tagger.FOLDS + 1)
    weights, changes = (
        [draw.normal(0, 0.05, (size, width)) for size in (len(step.features), laid.vectors.shape[1])]
        for _ in "ab"
    )

    def loss(by):
        logits = step.logits(*(w + by * change for w, change in zip(weights, changes, strict=True)))
        losses = np.logaddexp(0, logits)
        losses.reshape(-1, tagger.FOLDS + 1)[marked] -= logits.reshape(-1, tagger.FOLDS + 1)[marked]
        losses[np.arange(laid.rows), :, step.fold_of_row] = 0
        return losses.sum()

    slope = sum((g * change).sum() for g, change in zip(step.gradients(*weights), changes, strict=True))
    assert slope == pytest.approx((loss(1e-4) - loss(-1e-4)) / 2e-4, rel=1e-3)
