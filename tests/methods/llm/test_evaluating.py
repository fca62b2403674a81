"""An evaluation of the model can be stopped, goes on from its kept answers, and follows the setting."""

import pytest

from tests.desk.helpers import CHILL, add, decide
from wsd_desk.desk import llm
from wsd_desk.desk.evaluating import Study
from wsd_desk.errors import Cancelled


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
