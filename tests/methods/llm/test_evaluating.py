"""An evaluation of the model can be stopped, goes on from its kept answers, and follows the setting."""

import json
from contextlib import closing

import pytest

from tests.desk.helpers import CHILL, add, decide
from wsd_desk.desk import llm, runs
from wsd_desk.desk.evaluating import Study
from wsd_desk.desk.evaluating.process import StudyOptions, StudyProcess
from wsd_desk.errors import Cancelled
from wsd_desk.progress import silent


@pytest.fixture
def study(desk):
    add(desk, range(4))
    for number in range(4):
        decide(desk, CHILL, number)
    return Study(desk, ["llm"])


def test_it_can_be_cancelled_while_the_server_is_silent(model, study):
    def progress(stage, done, total):
        if llm.kept_answers() == 2:
            model.open.clear()
        if len(model.requests) > 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        study.refresh(progress)
    assert llm.kept_answers() == 2
    model.open.set()
    result = study.refresh()
    assert (len(model.requests), result.outcomes["llm"]["answered"].all()) == (5, True)
    assert "The passage has" not in str([table.rows for table in study.summary.tables.values()])


def test_failures_are_counted_and_saving_the_setting_asks_again(model, study):
    model.always = 404, b""
    assert "404 Not Found" in next(iter(study.refresh().reasons("llm", answered=False)))
    model.always = '{"choice": 1}'
    llm.set_up(llm.current())
    assert study.refresh().accuracy("llm") == 1


def test_the_views_other_figures_never_wait_for_it(model, study, desk):
    options = StudyOptions({"llm": True})
    with closing(StudyProcess(desk)) as process:
        for _ in range(2):  # as after a decision, or after coming back to the view
            assert (process.refresh(options, silent).waiting, model.requests) == (["llm"], [])
        assert (process.refresh(options, silent, wait=True).waiting, len(model.requests)) == ([], 4)
        assert process.refresh(options, silent).waiting == []
        add(desk, [4])
        decide(desk, CHILL, 4)
        later = process.refresh(options, silent)
        assert (later.mentions, later.waiting, len(model.requests)) == (5, ["llm"], 4)


def test_a_kept_run_names_the_model_but_not_its_address_or_folder(model, study):
    first = runs.keep(study)
    assert "The language model was tiny." in study.summary.notes
    llm.set_up(llm.ModelServer(model.url, "/home/curator-a/large.gguf"))
    assert "Language model: tiny → large.gguf." in runs.compare(first, runs.keep(study)).note
    assert "127.0.0.1" not in str(runs.kept_runs(study.desk))


def test_it_gets_the_work_of_linking_only_when_that_is_asked_for(model, study, cli):
    for option, linked in (((), {"mfs"}), (("--linking",), {"llm", "mfs"})):
        said = json.loads(cli("evaluate", study.desk.path, "--methods", "llm", "--json", *option)[1])
        assert "llm" in said["methods"] and {*said["linking"]["methods"], "mfs"} == linked
