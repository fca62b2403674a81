"""The paragraphs of an article share its PMID, and keep it through every export and import."""

from collections import Counter

import pytest

from tests.desk.helpers import another
from tests.formats.samples import read_all
from tests.world import COLD_TEMPERATURE
from wsd_desk.desk.exporting import Splits, export
from wsd_desk.desk.importing import import_files, import_text

REPEATED = "The cold room is described above."
RECORDS = [
    (str(pmid), text)
    for pmid in range(7001, 7007)
    for text in (f"The cold study {pmid}.", REPEATED, f"The cold results of {pmid}.", REPEATED)
]


def pubtator(records):
    return "".join(
        f"{pmid}|t|{text}\n{pmid}|a|\n{pmid}\t4\t8\tcold\tConcept\t{COLD_TEMPERATURE}\n\n"
        for pmid, text in records
    )


def records_in(path):
    return [(each.document.id, each.document.text) for each in read_all(path)[0]]


@pytest.mark.parametrize("name", ["jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "xmi", "msh-wsd"])
def test_every_record_comes_back_under_its_pmid(desk, tmp_path, name):
    for _ in range(2):
        import_text(desk, pubtator(RECORDS), as_gold=True)
    export(desk, tmp_path / "one", name)
    assert Counter(records_in(tmp_path / "one")) == Counter(RECORDS)
    with another(desk, "second.wsd", "curator-b") as second:
        import_files(second, tmp_path / "one", as_gold=True)
        export(second, tmp_path / "two", "pubtator")
    assert Counter(records_in(tmp_path / "two")) == Counter(RECORDS)
    assert name in ("brat", "xmi") or (tmp_path / "two").read_text("utf-8") == pubtator(RECORDS)


def parts_by_pmid(folder):
    return Counter((pmid, path.stem) for path in folder.glob("*.pubtator") for pmid, _ in records_in(path))


def test_an_article_stays_in_one_part_through_a_second_import(desk, tmp_path):
    import_text(desk, pubtator(RECORDS), as_gold=True)
    export(desk, tmp_path / "one", "pubtator", splits=Splits(50, 0, 50))
    parts = parts_by_pmid(tmp_path / "one")
    assert list(parts.values()) == [4] * 6
    assert {part for _, part in parts} == {"train", "test"}
    with another(desk, "second.wsd", "curator-b") as second:
        import_files(second, tmp_path / "one", as_gold=True)
        export(second, tmp_path / "two", "pubtator", splits=Splits.kept())
    assert parts_by_pmid(tmp_path / "two") == parts


def test_a_kept_split_does_not_cut_an_article(desk, tmp_path):
    import_text(desk, pubtator(RECORDS[:1]), as_gold=True, split="train")
    import_text(desk, pubtator(RECORDS[2:3]), as_gold=True, split="test")
    exported = export(desk, tmp_path / "out", "pubtator", splits=Splits.kept())
    assert parts_by_pmid(tmp_path / "out") == {("7001", "train"): 2}
    assert "document 7001: now in train" in "".join(exported.lines())


def test_a_duplicate_and_a_text_under_another_name_go_out_once(desk, tmp_path):
    import_text(desk, pubtator([RECORDS[0], RECORDS[0]]), as_gold=True)
    import_text(desk, pubtator([("1", RECORDS[0][1])]), as_gold=True)
    export(desk, tmp_path / "out", "pubtator")
    assert records_in(tmp_path / "out") == [RECORDS[0]]


def test_the_card_tells_the_records_of_one_pmid_apart(desk, tmp_path):
    import_text(desk, pubtator(RECORDS[:1]), as_gold=True)
    import_text(desk, pubtator(RECORDS[2:3]))
    export(desk, tmp_path / "out", "pubtator")
    assert [each.finished for each in read_all(tmp_path / "out")[0]] == [True, False]
