"""Nothing is its own evidence, and a blind mention gives nothing away."""

import json
from dataclasses import replace

import pytest

from tests import world
from tests.methods.made import labels_of, mention, taught
from wsd_desk import formats
from wsd_desk.desk import queues
from wsd_desk.desk.audit import audit
from wsd_desk.desk.curating.addresses import address
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.ranker import BLIND_EVIDENCE, Ranker
from wsd_desk.methods import registry
from wsd_desk.methods.knowledge_based.aec.examples import from_pubmed
from wsd_desk.methods.knowledge_based.aec.kept import Retrieved
from wsd_desk.records import Caveat, Document, Label, Mention, Ranking

MS = world.TERMS["MS"]


def close(rankings, others):
    return [r.scores for r in rankings] == [pytest.approx(r.scores, rel=1e-3, abs=1e-6) for r in others]


def json_lines(result):
    code, out, err = result
    assert code == 0, err
    return [json.loads(line) for line in out.splitlines()]


@pytest.fixture
def wrong(gold_desk):
    """This is a mention whose gold has been made wrong."""
    label = labels_of(gold_desk.gold("MS"))[0]
    (other,) = set(MS) - set(label.concepts)
    gold_desk.decide(Choice(label.mention, (other,)), "adjudicated")
    return Label(label.mention, (other,))


@pytest.fixture
def citations(tmp_path):
    """These are the mentions of MS in the citations of the world's background."""
    read = formats.read(world.write_pubmed_xml(tmp_path / "citations.xml"), formats.Report())
    documents = [each.document for each in read if "(MS)" in each.document.text]
    return [replace(mention(document.text, MS, "MS"), document=document) for document in documents]


@pytest.mark.parametrize("spec", registry.LEARNING)
def test_a_labelled_mention_scores_as_if_its_document_had_no_labels(spec, knowledge, answers):
    labels = [label for label in labels_of(answers) if label.mention.term == "MS"]
    first = mention(f"MS again. {labels[0].mention.document.text}", MS, "MS")
    repeat = Mention(first.document, ((labels[0].mention.start + 10, labels[0].mention.end + 10),), "MS", MS)
    wrong = tuple(set(MS) - set(labels[0].concepts))
    labels[:1] = Label(first, wrong), Label(repeat, wrong)
    method, other = (taught(registry.create(spec, knowledge), labels) for _ in range(2))
    asked = [first, labels[5].mention, mention("The murmur in MS.", MS, "MS"), repeat]
    for one, ranking in zip(asked, method.score(asked), strict=True):
        other.fit("MS", [label for label in labels if label.mention.document != one.document])
        assert close([ranking], other.score([one]))
        assert method.explain(one, MS[0]).summary == other.explain(one, MS[0]).summary


@pytest.mark.parametrize("spec", registry.LEARNING)
def test_a_terms_only_label_does_not_change_its_own_score(spec, knowledge):
    method, asked = registry.create(spec, knowledge), mention("The murmur in MS.", MS, "MS")
    before = method.score([asked])
    method.fit("MS", [Label(asked, (world.MULTIPLE_SCLEROSIS,))])
    assert method.score([asked]) == before


def test_the_grid_explain_and_suggest_agree_with_the_audit(gold_desk, wrong, cli, tmp_path):
    suspects, (concept,) = audit(gold_desk, "MS"), wrong.concepts
    assert (suspects[0].mention, suspects[0].chance < 0.05) == (wrong.mention, True)
    ranker = Ranker(gold_desk)
    for suspect in suspects:
        (ranking,) = ranker.rank([suspect.mention])
        assert ranking.scores[suspect.gold[0]] == pytest.approx(suspect.chance, rel=1e-3)
    chance = pytest.approx(suspects[0].chance, rel=1e-3)

    options = "--methods", "learned", "--json"
    (explained,) = json_lines(
        cli("explain", gold_desk.path, address(gold_desk, wrong.mention), "--sense", concept, *options)
    )
    assert explained["score"] == chance
    assert not any("in this document" in clue["label"] for clue in explained["sections"][0]["clues"])
    (path := tmp_path / "same.txt").write_text(wrong.mention.document.text)
    (suggested,) = json_lines(cli("suggest", path, "--project", gold_desk.path, *options))
    assert suggested["scores"]["learned"][concept] < 0.05


@pytest.mark.parametrize("spec", ["fused", "corpus", "learned", "aec", "linear"])
@pytest.mark.parametrize("known_by", ["PMID", "text"])
def test_a_citation_is_left_out_of_its_own_evidence(spec, known_by, knowledge, citations):
    """With all but a few of the term's citations excluded, a fold holds one citation."""
    kept = citations[:2] + citations[-2:]
    others = frozenset(m.document.id for m in citations if m not in kept)
    asked, pmid = kept[0], kept[0].document.id
    if known_by == "text":
        asked = replace(asked, document=Document(f"{asked.document.text} Pasted by hand.", "pasted"))
    else:
        asked = mention("The murmur in MS.", MS, "MS")
        asked = replace(asked, document=Document(asked.document.text, pmid))
    held = registry.create(spec, replace(knowledge, excluded=others))
    absent = registry.create(spec, replace(knowledge, excluded=others | {pmid}))
    assert close(held.score([asked]), absent.score([asked]))
    assert [held.explain(asked, c).summary for c in MS] == [absent.explain(asked, c).summary for c in MS]


def test_evidence_neither_lists_nor_counts_the_document_on_screen(knowledge, citations):
    aec, fused = registry.create("aec", knowledge), registry.create("fused", knowledge)

    def counted(asked):
        clues = fused.explain(asked, fused.score([asked])[0].winner).sections[0].clues
        return [clue.label for clue in clues if "citations" in clue.label]

    for asked in citations[::9]:
        listed = [clue.label for c in MS for clue in aec.explain(asked, c).sections[-1].clues]
        assert len(listed) > 70 and f"PMID {asked.document.id}" not in listed
        assert counted(asked) == []  # its text defines it, so no citation is read
        undefined = mention(
            "The murmur and atrial gradient of rheumatic MS were treated by balloon.", MS, "MS"
        )
        for_all = counted(undefined)
        own = replace(undefined, document=Document(undefined.document.text, asked.document.id))
        assert "40 citations" in for_all[0] and "40 citations" not in counted(own)[0]


def test_what_pubmed_gave_leaves_out_the_document_on_screen(knowledge):
    found = from_pubmed(
        knowledge, Retrieved("query", 2, [("1", "One", "murmur"), ("2", "Two", "valve")]), 100
    )
    assert found.without(Document("Another text.", "3")) is None
    for own in Document("Another text.", "1"), Document("murmur"):
        assert (found.without(own).listed(), found.without(own).counts.citations) == ([("2", "Two")], 1)


def test_a_blind_mention_has_no_scores_and_its_suggestion_is_withheld(gold_desk):
    mentions = [answer.mention for answer in gold_desk.gold("MS")]
    before = Ranker(gold_desk).rank(mentions)
    gold_desk.configure(blind_share=0.5)
    ranker, blind = Ranker(gold_desk), list(map(gold_desk.is_blind, mentions))
    hidden = Ranking.cannot_tell(Caveat.BLIND)
    assert 0 < sum(blind) < len(blind)
    assert [ranking == hidden for ranking in ranker.rank(mentions, "mrd")] == blind
    assert gold_desk.withheld == {
        m.key: r.winner for m, r, b in zip(mentions, before, blind, strict=True) if b
    }
    assert close(ranker.rank(mentions), [hidden if b else r for r, b in zip(before, blind, strict=True)])
    assert [ranker.explain(m, MS[0]) == BLIND_EVIDENCE for m in mentions] == blind


def test_no_command_reveals_a_blind_mention(gold_desk, wrong, cli, tmp_path):
    gold_desk.configure(blind_share=1.0)
    for line in json_lines(cli("explain", gold_desk.path, address(gold_desk, wrong.mention), "--json")):
        assert (line["score"], line["sections"], line["concept"]) == (None, [], wrong.mention.candidates[0])
    (path := tmp_path / "same.txt").write_text(wrong.mention.document.text)
    (line,) = json_lines(cli("suggest", path, "--project", gold_desk.path, "--json"))
    assert (set(line["scores"].values()), set(line["reasons"].values())) == ({None}, {Caveat.BLIND})


def test_the_audit_leaves_out_blind_mentions(gold_desk, cli):
    everything = {suspect.mention for suspect in audit(gold_desk)}
    gold_desk.configure(blind_share=0.5)
    shown = {mention for mention in everything if not gold_desk.is_blind(mention)}
    assert 20 < len(shown) < 70
    assert {suspect.mention for suspect in audit(gold_desk)} == shown
    assert len(json_lines(cli("audit", gold_desk.path, "--limit", 0, "--json"))) == len(shown)


def test_the_queue_of_disagreements_does_not_single_out_a_blind_mention(desk, tmp_path):
    (path := tmp_path / "mixed.txt").write_text(
        "Multiple sclerosis (MS) with a valve murmur of the mitral heart."
    )
    import_files(desk, [path])
    desk.configure(columns=("fused", "mrd", "aec", "jdi"))
    desk.refresh()
    assert queues.upcoming(desk, "disagreement")
    desk.configure(blind_share=1.0)
    assert not queues.upcoming(desk, "disagreement")


def test_evidence_for_one_mention_does_not_quote_a_blind_one_as_its_like(gold_desk):
    gold_desk.configure(blind_share=0.5)
    ranker, mentions = Ranker(gold_desk), [answer.mention for answer in gold_desk.gold("MS")]
    quoted = {
        clue.detail
        for asked in mentions
        for section in ranker.explain(asked, MS[0], "corpus").sections
        for clue in section.clues
    }
    assert {gold_desk.is_blind(m) for m in mentions if m.in_context(60, "") in quoted} == {False}
