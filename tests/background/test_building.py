"""Stopping, resuming, spreading and refusing a build."""

import gzip
import hashlib
import json
import subprocess
import sys

import pytest

from tests import world
from tests.background.made import arrays, article, built, found, write
from tests.server import serving
from wsd_desk.background import mapping
from wsd_desk.desk import backgrounds
from wsd_desk.errors import Cancelled, DeskError


@pytest.fixture
def files(tmp_path):
    """Three files whose PMIDs overlap."""
    return [
        world.write_pubmed_xml(tmp_path / f"part{n}.xml.gz", 45, seed=n, first_pmid=1 + 40 * n)
        for n in range(3)
    ]


@pytest.fixture
def read(monkeypatch):
    """The names of the files that are parsed in this process."""
    names, citations = [], mapping.citations
    monkeypatch.setattr(
        mapping, "citations", lambda path, progress: names.append(path.name) or citations(path, progress)
    )
    return names


def names():
    return [entry.name for entry in backgrounds.list_backgrounds()]


def stop_at(wanted):
    def progress(stage, done, total):
        if stage == wanted:
            raise Cancelled

    return progress


def test_a_build_cancelled_at_any_stage_leaves_no_background_and_carries_on(files, read, home):
    stages = {}
    whole = built(files, "whole", progress=lambda stage, *_: stages.setdefault(stage))
    read.clear()
    for stage in list(stages)[1:]:
        with pytest.raises(Cancelled):
            built(files, progress=stop_at(stage))
        assert [path.name for path in (home / "backgrounds").iterdir()] == ["whole"]
    assert [each.name for each in backgrounds.unfinished_backgrounds()] == ["b"]
    assert arrays(built(files)) == arrays(whole)
    assert read == [file.name for file in files]
    assert backgrounds.unfinished_backgrounds() == []


KILLED = """
import os, sys
from wsd_desk.background import mapping
from tests.background.made import built
mapping.CHUNK_RECORDS, save, saved = 20, mapping.save, []
mapping.save = lambda *given, **arrays: os._exit(9) if len(saved) == 4 else saved.append(save(*given, **arrays))
built(sys.argv[1:])
"""


def test_a_killed_build_reads_only_what_it_had_not_finished(files, read, request):
    assert subprocess.run([sys.executable, "-c", KILLED, *files], cwd=request.config.rootpath).returncode == 9
    assert names() == ["starter"]
    resumed = built(files)
    assert read == ["part1.xml.gz", "part2.xml.gz"]
    assert arrays(resumed) == arrays(built(files, "whole"))


def test_a_broken_file_is_named_and_the_others_are_not_read_again_unless_changed(files, read):
    files[2].write_bytes(files[2].read_bytes()[:-200])
    with pytest.raises(DeskError, match=r"part2\.xml\.gz"):
        built(files)
    assert names() == ["starter"]
    read.clear()
    write(files[2], article(500, "mended"))
    write(files[1], article(400, "changed"))
    assert found(built(files), "changed") == [400]
    assert read == ["part1.xml.gz", "part2.xml.gz"]


def test_local_workers_give_the_same_background(files, read, monkeypatch):
    monkeypatch.setattr(mapping, "_MIN_PARALLEL_BYTES", 0)
    spread = built(files, workers=2)
    assert read == []
    assert arrays(spread) == arrays(built(files, "alone", workers=1))


def test_a_dask_cluster_gives_the_same_counts_and_index(files, read, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster:
        spread = built(files, scheduler=cluster.scheduler_address)
        (tmp_path / "bad.xml").write_text("<PubmedArticleSet><PubmedArticle>")
        with pytest.raises(DeskError, match=r"bad\.xml"):
            built([tmp_path / "bad.xml"], "bad", scheduler=cluster.scheduler_address)
    assert read == []
    assert arrays(spread) == arrays(built(files, "alone", workers=1))


def test_one_name_is_built_by_one_process_at_a_time(files):
    def meddle(*_):
        with pytest.raises(DeskError, match="being built"):
            backgrounds.remove_background("b")

    assert built(files, progress=meddle).info.citations == 125


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html></html>", "not PubMed XML"),
        ("<PubmedArticleSet/>", "no citation"),
        (f"<PubmedArticleSet>{article('x1', 'ache')}</PubmedArticleSet>", "not a PMID"),
    ],
)
def test_files_without_usable_citations_are_refused(tmp_path, content, cause):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(DeskError, match=cause):
        built([tmp_path / "a.xml"])
    assert names() == ["starter"]
    assert backgrounds.unfinished_backgrounds() == []


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", "Starter", "x" * 65])
def test_a_name_is_never_a_path(files, name):
    for act in backgrounds.open_background, backgrounds.remove_background, lambda name: built(files, name):
        with pytest.raises(DeskError):
            act(name)


def test_a_newer_damaged_or_linked_background_is_refused(world_home, tmp_path):
    folder = world_home / "backgrounds" / "world"
    newer = json.dumps(json.loads((folder / "background.json").read_text()) | {"format": 99}).encode()
    for file, content, cause in [
        ("background.json", newer, "newer WSD Desk"),
        ("background.json", b"[]", "damaged"),
        ("words.npy", (folder / "words.npy").read_bytes()[:-8], "damaged"),
        ("idf.npy", (folder / "pmids.npy").read_bytes(), "damaged"),
        ("facts.sqlite", b"not a database" * 99, "damaged"),
    ]:
        good = (folder / file).read_bytes()
        (folder / file).write_bytes(content)
        with pytest.raises(DeskError, match=cause):
            backgrounds.open_background("world")
        (folder / file).write_bytes(good)
    (folder / "idf.npy").rename(tmp_path / "idf.npy")
    (folder / "idf.npy").symlink_to(tmp_path / "idf.npy")
    with pytest.raises(DeskError, match="link"):
        backgrounds.open_background("world")


def test_commands(cli, files, world_home):
    command = "background", "build", files[0].parent, "--name", "mine", "--size", 4, "--vocabulary", "world"
    code, out, _ = cli(*command)
    assert code == 0
    assert "125 citations" in out and "knows 28 of its 28" in out and "jdi needs" in out
    assert "already a background" in cli(*command)[2]
    assert "size must be from 2" in cli(*command, "--size", 0, "--overwrite")[2]
    mine = next(
        entry for entry in json.loads(cli("background", "list", "--json")[1]) if entry["name"] == "mine"
    )
    assert mine["info"]["settings"]["size"] == 4
    assert mine["info"]["inputs"][0]["sha256"] == hashlib.sha256(files[0].read_bytes()).hexdigest()
    assert cli("background", "remove", "mine")[0] == 0
    assert [line.split("\t")[0] for line in cli("background", "list")[1].splitlines()] == [
        "name",
        "starter",
        "world",
    ]
    assert cli("background", "remove", "mine")[0] == 1


@pytest.mark.parametrize("command", ["build", "fetch"])
def test_the_commands_have_the_declared_settings(cli, command):
    said = " ".join(cli("background", command, "--help")[1].split())
    for setting in backgrounds.BUILD_SETTINGS:
        assert f"{setting.help} Default: {setting.default}." in said
    assert command == "build" or f"Default: {backgrounds.DEFAULT_FILES}." in said


def test_the_encoding_of_a_table_of_journals_is_named_and_can_be_chosen(cli, files, tmp_path):
    (tmp_path / "j.tsv").write_bytes("nlm_id\tdescriptor\n1\tMédecine\n".encode("mac-roman"))
    options = "--name", "b", "--size", 4, "--journals", tmp_path / "j.tsv", "--encoding", "mac-roman"
    assert "read as mac-roman" in cli("background", "build", files[0], *options)[1]
    assert backgrounds.open_background("b").journals() == [("1", "Médecine")]


@pytest.fixture
def baseline(monkeypatch):
    """Six files of one citation each, listed as NCBI lists them."""
    with serving(monkeypatch) as site:
        listing = '<a href="README.txt">README.txt</a> <a href="pubmed25n1200.xml.gz">last year</a>'
        for number in range(1, 7):
            name = f"pubmed26n{number:04}.xml.gz"
            body = gzip.compress(f"<PubmedArticleSet>{article(number, 'ache')}</PubmedArticleSet>".encode())
            site.files[f"/{name}"] = body
            site.files[f"/{name}.md5"] = f"MD5({name})= {hashlib.md5(body).hexdigest()}\n".encode()
            listing += f'<a href="{name}">{name}</a> <a href="{name}.md5">{name}.md5</a>'
        site.files["/"] = listing.encode()
        yield site


def test_fetch_spreads_its_files_checks_them_and_carries_on(cli, baseline, home):
    command = "background", "fetch", "--name", "b", "--files", 3, "--url", baseline.url
    good = baseline.files["/pubmed26n0006.xml.gz"]
    baseline.files["/pubmed26n0006.xml.gz"] = baseline.files["/pubmed26n0005.xml.gz"]
    assert "MD5" in cli(*command)[2]
    baseline.files["/pubmed26n0006.xml.gz"] = good
    baseline.requests.clear()
    assert cli(*command)[0] == 0
    assert [path for path, _ in baseline.requests] == [
        "/",
        "/pubmed26n0006.xml.gz.md5",
        "/pubmed26n0006.xml.gz",
    ]
    assert found(backgrounds.open_background("b"), "ache") == [2, 4, 6]
    assert not list(home.rglob("*.gz"))
    assert "has 6 files" in cli(*command, "--files", 7, "--overwrite")[2]
