"""PubAnnotation's JSON is read, and annotations in any other layout are named."""

import json

import pytest

from tests.formats.samples import read_all
from wsd_desk.desk.importing import import_files
from wsd_desk.errors import DeskError

TEXT = "Left and right lung of ABC1 mice."


def denotation(id_, obj, *ends):
    spans = [{"begin": begin, "end": end} for begin, end in zip(ends[::2], ends[1::2], strict=True)]
    return {"id": id_, "span": spans if spans[1:] else spans[0], "obj": obj}


def said(subj, pred, obj):
    return {"subj": subj, "pred": pred, "obj": obj}


def saved(tmp_path, content):
    (tmp_path / "corpus.json").write_text(
        content if isinstance(content, str) else json.dumps(content), "utf-8"
    )
    return tmp_path / "corpus.json"


def read(tmp_path, **layers):
    [annotated], report = read_all(
        saved(tmp_path, {"sourcedb": "PubMed", "sourceid": "7001", "text": TEXT, **layers})
    )
    found = [
        (a.mention.text, a.decision.sources[0].entity_type, *a.decision.concepts) for a in annotated.answers
    ]
    return found, dict(report.counts)


@pytest.mark.parametrize("layout", ["lines", "list", "indented"])
def test_several_documents(tmp_path, layout):
    records = [
        {"sourcedb": "PMC", "sourceid": 12, "divid": 0, "text": "No marks."},
        {
            "sourcedb": "PMC",
            "sourceid": 12,
            "divid": 1,
            "text": TEXT,
            "denotations": [denotation("T1", "C9900001", 0, 4)],
        },
    ]
    content = {
        "lines": "\n".join(map(json.dumps, records)),
        "list": records,
        "indented": json.dumps(records, indent=1),
    }
    documents, report = read_all(saved(tmp_path, content[layout]))
    assert [(each.document.id, len(each.answers)) for each in documents] == [("PMC12", 0), ("PMC12", 1)]
    assert not report.counts


def test_an_id_is_the_object_or_an_attribute(tmp_path):
    found, counts = read(
        tmp_path,
        denotations=[
            denotation("T1", "Gene", 23, 27),
            denotation("T2", "Species:10090", 28, 32),
            denotation("T3", "anatomy:0002048", 15, 19),
            denotation("T4", "Side", 0, 4),
            denotation("T5", "Side", 30, 99),
        ],
        attributes=[
            said("T1", "tao:has_database_id", "Gene:19"),
            said("T3", "type", "Organ"),
            said("T1", "negated", True),
        ],
        relations=[said("T1", "expressedIn", "T3")],
        namespaces=[{"prefix": "anatomy", "uri": "http://purl.obolibrary.org/obo/UBERON_"}],
    )
    assert found == [
        ("ABC1", "Gene", "NCBIGene:19"),
        ("mice", "Species", "NCBITaxon:10090"),
        ("lung", "Organ", "UBERON:0002048"),
        ("Left", "Side"),
    ]
    assert counts == {
        "Relations left out": 1,
        "Attributes left out": 1,
        "Annotations without a concept id, kept as none": 1,
        "Annotations skipped": 1,
    }


def test_a_discontinuous_mention_is_a_bag_or_a_chain(tmp_path):
    bag = read(tmp_path, denotations=[denotation("T1", "UBERON:0002168", 0, 4, 15, 19, 28, 32)])
    chain = read(
        tmp_path,
        denotations=[
            denotation("T1", "_FRAGMENT", 0, 4),
            denotation("T2", "_FRAGMENT", 15, 19),
            denotation("T3", "UBERON:0002168", 28, 32),
        ],
        relations=[said("T2", "_lexicallyChainedTo", "T1"), said("T3", "_lexicallyChainedTo", "T2")],
    )
    assert bag == chain == ([("Left lung mice", "", "UBERON:0002168")], {})


def test_each_track_is_its_projects_work(tmp_path):
    tracks = [
        {"project": name, "denotations": [denotation("T1", f"C990000{n}", 0, 4)]}
        for n, name in enumerate("ab")
    ]
    [annotated], _ = read_all(saved(tmp_path, {"text": TEXT, "tracks": tracks}))
    assert [(a.decision.curator, *a.decision.concepts) for a in annotated.answers] == [
        ("a", "C9900000"),
        ("b", "C9900001"),
    ]


@pytest.mark.parametrize(
    "unread",
    [
        {"entities": [[0, 4, "Side"]]},
        {"spans": [{"start": 0, "end": 4}]},
        {"label": 0},
        {"annotations": [{"result": []}]},
        {"marks": {"gold": [{"begin": 0, "end": 4}]}},
    ],
)
@pytest.mark.parametrize("options", [{"as_gold": True}, {"curator": "curator-b"}])
def test_an_unread_key_is_named_and_is_no_gold(desk, tmp_path, unread, options):
    path, [key] = saved(tmp_path, {"id": "7001", "text": TEXT, **unread}), unread
    with pytest.raises(DeskError, match=rf"(?s)has no annotations.*line 1: {key}"):
        import_files(desk, path, **options)
    assert not desk.project.values("import")
    assert import_files(desk, path).lines()[-1].endswith(f"line 1: {key}")


def test_an_unread_title_and_an_unread_key_of_a_mention_are_named(tmp_path):
    mention = {"start": 0, "end": 4, "text": "Left", "concepts": [], "negated": True}
    _, report = read_all(saved(tmp_path, {"title": "A study of mice", "text": TEXT, "mentions": [mention]}))
    assert [remark.detail for each in report.remarks.values() for remark in each] == ["title", "negated"]


@pytest.mark.parametrize("layout", [{}, {"denotations": []}])
def test_short_and_nested_text_is_named_and_a_pmid_is_found(tmp_path, layout):
    record = {"PubMed_ID": "PMID: 31000001", "title": "Mice", "text": TEXT, "parts": [{"p": "So were rats."}]}
    [each], report = read_all(saved(tmp_path, record | layout))
    assert (each.document.id, report.lines()[-1].rpartition(": ")[2]) == ("31000001", "title, parts.p")
