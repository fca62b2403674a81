"""Exporting a project: what goes out, what goes with it, and what is never replaced."""

import gzip
import hashlib
import json
import random
from collections import Counter

import pytest

from tests import world
from tests.eutils import serving
from tests.formats.samples import labels, read_all
from wsd_desk.desk import Desk
from wsd_desk.desk.core.licence import pseudonym
from wsd_desk.desk.desk import Choice
from wsd_desk.desk.exporting import Selection, Splits, export
from wsd_desk.desk.exporting.splits import split
from wsd_desk.desk.importing import import_files, import_text
from wsd_desk.desk.sampling import Plan, set_plan
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.formats.registry import WRITERS
from wsd_desk.paths import home
from wsd_desk.progress import silent
from wsd_desk.records import AnnotatedDocument, Answer, Concept, Decision, Definition, Document, Mention, Name
from wsd_desk.vocabulary.about import SUFFIX, About, ConceptEntry, Source
from wsd_desk.vocabulary.build.builder import build_from_entries

CITATIONS = {str(n): (f"Room {n}.", "It was cold there.") for n in range(1, 7)} | {
    "7": ("Seven.", "A culture.")
}


@pytest.fixture
def team(desk):
    """Documents 1 to 6 have `cold`: agreed, disputed, unsure, not a term, bulk, open. 7 has a blind `culture`."""
    import_text(desk, "pmid,title,abstract\n" + "".join(f"{n},{t},{a}\n" for n, (t, a) in CITATIONS.items()))
    desk.refresh()
    cold, [culture] = desk.lists.term_mentions("cold"), desk.lists.term_mentions("culture")
    chill, illness = (world.COLD_TEMPERATURE,), (world.COMMON_COLD,)
    desk.decide([Choice(cold[0], chill), Choice(cold[1], chill), Choice(cold[2], outcome="unsure")])
    desk.decide(Choice(cold[3], outcome="not-a-term"))
    desk.decide(Choice(cold[4], illness), "bulk")
    desk.curator = "curator-b"
    desk.decide([Choice(cold[0], chill), Choice(cold[1], illness)])
    desk.decide(Choice(culture, (world.CELL_CULTURE,)), "blind")
    return desk


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_the_formats_are_listed_from_the_registry(cli):
    assert [line.split("\t")[0] for line in cli("formats")[1].splitlines()] == ["format", *WRITERS]


def test_only_gold_goes_out_and_the_card_counts_the_rest(team, tmp_path):
    team.set_guideline("cold", "<b>Weather</b> | rooms")
    set_plan(team, Plan(["cold"], 5))
    card = export(team, tmp_path / "gold.jsonl").card
    outcomes = [
        [mention["outcome"] for mention in record["mentions"]] for record in records(tmp_path / "gold.jsonl")
    ]
    assert outcomes == [["any"], [], [], ["not-a-term"], ["any"], [], ["any"]]
    assert card["left_out"] == {"open": 1, "disputed": 1, "unsure": 1}
    assert (card["blind_share"], card["bulk_share"], card["sampling_plan"]["quota"]) == (0.25, 0.25, 5)
    assert (card["agreement"]["mentions"], card["agreement"]["observed"]) == (2, 0.5)
    assert card["curators"] == {pseudonym(team, "curator-a"): 3, pseudonym(team, "curator-b"): 2}
    stored = json.loads((tmp_path / "gold.jsonl.data-card.json").read_text("utf-8"))["files"]
    assert stored == {name: hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in stored}
    assert r"\<b\>Weather\</b\> \| rooms" in (tmp_path / "gold.jsonl.data-card.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--term", "Cultures"], ["7"]),
        (["--curator", "curator-b"], ["1", "7"]),
        (["--how", "bulk,blind"], ["5", "7"]),
        (["--curator", "curator-a", "--all-answers"], ["1", "2", "3", "4", "5"]),
    ],
)
def test_choosing_on_the_command_line(team, cli, tmp_path, options, ids):
    assert cli("export", team.path, tmp_path / "out.jsonl", *options)[0] == 0
    assert [record["id"] for record in records(tmp_path / "out.jsonl")] == ids


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--term", "warm"], "no mention of the term"),
        (["--curator", "nobody"], "nothing to export"),
        (["--how", "guessed"], "Choose from chosen"),
        (["--format", "docx"], "no format"),
        (["--split", "80,20"], "three shares"),
        (["--split", "nan,1,1"], "must be 0 or more"),
        (["--format", "pubtator", "--all-answers"], "one answer a mention"),
    ],
)
def test_a_mistake_writes_nothing(team, cli, tmp_path, options, message):
    (tmp_path / "empty").mkdir()
    code, _, error = cli("export", team.path, tmp_path / "empty" / "out", *options)
    assert (code, message in error, list((tmp_path / "empty").iterdir())) == (1, True, [])


@pytest.mark.parametrize("name", ["jsonl", "msh-wsd"])
def test_a_benchmark_comes_back_with_its_terms_and_candidates(desk, tmp_path, name):
    def gold(project):
        return sorted(
            (a.mention.key, a.mention.term, a.mention.candidates, a.decision.concepts) for a in project.gold()
        )

    import_files(desk, [world.write_msh_wsd(tmp_path / "benchmark")], as_gold=True)
    export(desk, tmp_path / "out", name, splits=Splits())
    with Desk.create(tmp_path / "again.wsd", vocabulary="world") as again:
        assert import_files(again, [tmp_path / "out"], as_gold=True).report.lines() == []
        assert gold(again) == gold(desk) != []


def test_imported_id_strings_go_out_again_unless_cuis_are_asked_for(desk, tmp_path):
    code = world.mesh_id(world.COMMON_COLD).removeprefix("MESH:")
    import_text(desk, f"1|t|A cold.\n1\t2\t6\tcold\tModifier\t {code}|-1\n", as_gold=True)
    for cuis, expected in ((False, f" {code}|-1"), (True, world.COMMON_COLD)):
        export(desk, tmp_path / "out", "pubtator", cuis=cuis, overwrite=True)
        assert labels(read_all(tmp_path / "out")[0]) == [("A cold.", ((2, 6),), "Modifier", expected)]


def test_umls_names_go_out_only_on_request_and_restricted_ones_never(world_home, tmp_path):
    def concept(id_, *sources):
        names = tuple(Name(f"{source} name", source) for source in sources)
        return Concept(
            id_, names[0].text, names, tuple(Definition(f"{source} gloss", source) for source in sources)
        )

    entries = [
        ConceptEntry(concept("C9900101", "SECRET", "FREE"), ()),
        ConceptEntry(concept("C9900102", "SECRET"), ()),
    ]
    about = About("umls", "2099AA", (Source("SECRET", restriction=3), Source("FREE")), umls=True)
    build_from_entries(entries, home("vocabularies") / f"umls{SUFFIX}", about, silent)
    with Desk.create(tmp_path / "p.wsd", vocabulary="umls") as desk:
        import_text(desk, "1|t|Ab.\n1\t0\t2\tAb\tX\tC9900101|C9900102\n", as_gold=True)
        for name in ("jsonl", "csv", "brat", "bioc-xml"):
            for names in (False, True):
                (folder := tmp_path / f"{name}{names}").mkdir()
                export(desk, folder / "out", name, names=names)
                everything = "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())
                assert "2099AA" in everything and "SECRET" not in everything
                assert ("FREE name" in everything, "FREE gloss" in everything) == (names, names)


def test_nothing_is_replaced_unasked_and_no_project_or_foreign_folder_at_all(team, tmp_path):
    export(team, tmp_path / "out", "brat")
    with pytest.raises(DeskError, match="already exists"):
        export(team, tmp_path / "out", "xmi")
    export(team, tmp_path / "out", "xmi", overwrite=True)
    assert not list((tmp_path / "out").glob("*.ann"))
    (tmp_path / "out" / "mine.txt").write_text("notes")
    for target, message in ((tmp_path / "out", "other files"), (team.path, "is a project")):
        with pytest.raises(DeskError, match=message):
            export(team, target, "brat", overwrite=True)


def test_a_left_over_card_is_replaced_unless_it_was_edited(team, tmp_path):
    for _ in range(2):
        export(team, tmp_path / "gold.csv", "csv").path.unlink()
    (tmp_path / "gold.csv.data-card.md").write_text("My words")
    with pytest.raises(DeskError, match=r"data-card\.md already exists"):
        export(team, tmp_path / "gold.csv", "csv")
    assert not (tmp_path / "gold.csv").exists()


def test_names_do_not_stay_beside_an_export_made_without_them(team, tmp_path):
    for names in (True, True, False):
        export(team, tmp_path / "gold.jsonl", names=names, overwrite=True)
        assert (tmp_path / "gold.jsonl.concepts.csv").exists() == names


def test_a_cancelled_export_leaves_the_earlier_one(team, tmp_path):
    def cancel(stage, *_):
        if stage.startswith("Checking"):
            raise Cancelled

    (folder := tmp_path / "exports").mkdir()
    export(team, folder / "out")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(Cancelled):
        export(team, folder / "out", selection=Selection(["culture"]), overwrite=True, progress=cancel)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_standoff_export_holds_no_text_and_is_rebuilt_from_files_or_pubmed(team, cli, tmp_path):
    team.note(team.lists.term_mentions("culture")[0], "as in “A culture”")
    export(team, tmp_path / "full.jsonl")
    export(team, tmp_path / "standoff.jsonl", "standoff", notes=True)
    assert not any(
        words in (tmp_path / "standoff.jsonl").read_text() for words in ("Room", "there", "A culture")
    )
    assert "Rebuild it first" in cli("import", team.path, tmp_path / "standoff.jsonl")[2]
    assert (
        cli("rebuild", tmp_path / "standoff.jsonl", tmp_path / "a.jsonl", "--texts", tmp_path / "full.jsonl")[
            0
        ]
        == 0
    )
    with serving(
        {n: texts for n, texts in CITATIONS.items() if n != "6"} | {"7": ("Revised.", "A culture.")}
    ):
        _, summary, _ = cli("rebuild", tmp_path / "standoff.jsonl", tmp_path / "b.jsonl", "--fetch")
    assert "was not found: 1" in summary and "differs from the one annotated: 1" in summary
    assert records(tmp_path / "b.jsonl") == records(tmp_path / "full.jsonl")[:5]
    assert records(tmp_path / "a.jsonl")[6]["mentions"][0]["text"] == "culture"


def corpus(senses_by_id):
    documents = []
    for number, (id_, senses) in enumerate(senses_by_id):
        document = Document(f"Text {number}", str(id_))
        answers = (
            Answer(Mention(document, ((0, 4),), "t", ()), Decision("any", (sense,))) for sense in senses
        )
        documents.append(AnnotatedDocument(document, tuple(answers)))
    return documents


def ids(parts):
    return {part: {annotated.document.id for annotated in members} for part, members in parts.items()}


def sense_counts(members):
    return Counter(answer.decision.concepts[0] for annotated in members for answer in annotated.answers)


def test_splits_are_seeded_and_stratified_whatever_the_order():
    documents = corpus(enumerate(["a"] * 200 + ["b"] * 30 + ["c"] * 10))
    parts = split(documents, Splits(seed=1))
    assert [sense_counts(members) for members in parts.values()] == [
        {"a": 160, "b": 24, "c": 8},
        *[{"a": 20, "b": 3, "c": 1}] * 2,
    ]
    assert ids(parts) == ids(split(documents[::-1], Splits(seed=1))) != ids(split(documents, Splits(seed=2)))


def test_splits_keep_a_pmid_together_and_their_sizes_when_most_senses_are_rare():
    draw = random.Random(0)
    documents = corpus((n // 2, [f"rare {n}", *draw.choices("abc", k=draw.randrange(4))]) for n in range(600))
    parts = split(documents, Splits(60, 20, 20))
    assert sum(map(len, ids(parts).values())) == 300
    assert [len(members) for members in parts.values()] == pytest.approx([360, 120, 120], abs=8)
    assert sense_counts(parts["test"])["a"] == pytest.approx(sense_counts(documents)["a"] / 5, abs=4)


def test_a_rebuilt_corpus_is_compressed_if_its_name_says_so(team, cli, tmp_path):
    full, standoff, rebuilt = (tmp_path / name for name in ("full.jsonl", "standoff.gz", "rebuilt.jsonl.gz"))
    export(team, full)
    export(team, standoff, "standoff")
    assert cli("rebuild", standoff, rebuilt, "--texts", full)[0] == 0
    assert gzip.decompress(rebuilt.read_bytes()) == full.read_bytes()
