import pytest

from wsd_desk import Choice, Suggester
from wsd_desk.desk.annotating import annotate_files
from wsd_desk.desk.core import spreading
from wsd_desk.desk.importing import import_text
from wsd_desk.errors import DeskError
from wsd_desk.paths import RESOURCES

DEMO = RESOURCES / "demo.xml"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("wsd_desk.desk.annotating.annotator.DOCUMENTS", 3)
    monkeypatch.setattr("wsd_desk.desk.suggesting._BATCH", 4000)
    monkeypatch.setattr("wsd_desk.desk.suggesting._LINKED", 4000)


def written(folder, *paths, **options):
    annotate_files(paths or DEMO, folder / "silver.jsonl", overwrite=True, **options)
    return (folder / "silver.jsonl").read_text("utf-8")


def test_workers_suggest_what_one_process_does():
    def suggested(workers):
        found = Suggester(["fused", "corpus", "mrd"], workers=workers).files(DEMO)
        return [(each.mention, each.mention.document.id, each.names, each.rankings) for each in found]

    assert len(alone := suggested(1)) > 50
    assert suggested(2) == alone


def test_workers_write_the_lines_that_one_process_does(cli, monkeypatch):
    monkeypatch.setattr("wsd_desk.desk.suggesting._POOLED", 30)
    code, alone, _ = cli("suggest", "--json", "--workers", "1", str(DEMO))
    assert (code, alone.count("\n") > 50) == (0, True)
    assert cli("suggest", "--json", "--workers", "2", str(DEMO))[:2] == (0, alone)


def test_only_a_large_input_starts_workers_unasked(tmp_path, monkeypatch):
    from wsd_desk import workers

    started, pool = [], workers.process_pool
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    monkeypatch.setattr(workers, "process_pool", lambda count: started.append(count) or pool(count))
    alone = written(tmp_path, workers=None)
    assert not started
    monkeypatch.setattr(spreading, "MIN_CHARACTERS", 1000)
    assert (written(tmp_path, workers=None), started) == (alone, [2])


def test_a_cluster_with_data_folders_of_its_own_annotates_with_the_projects_gold(desk, tmp_path, home):
    distributed = pytest.importorskip("distributed")
    import_text(desk, "The cold room was locked.")
    desk.refresh()
    (mention,) = desk.lists.term_mentions("cold")
    desk.decide(Choice(mention, (mention.candidates[-1],)))
    (texts := tmp_path / "texts.txt").write_text("\n\n".join(f"The cold room, day {n}." for n in range(8)))
    alone = written(tmp_path, texts, desk=desk)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    options |= {"n_workers": 1, "threads_per_worker": 2, "env": {"WSD_DESK_HOME": str(tmp_path / "theirs")}}
    with distributed.LocalCluster(**options) as cluster:
        assert written(tmp_path, texts, desk=desk, scheduler=cluster.scheduler_address) == alone
        assert mention.candidates[-1] in alone


def test_what_cannot_be_spread_is_refused():
    with pytest.raises(DeskError, match="at least 1"):
        Suggester(workers=0)
    with pytest.raises(DeskError, match="llm runs in one process"):
        Suggester(["llm"], workers=2)
