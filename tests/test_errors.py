import logging

from wsd_desk import errors
from wsd_desk.desk import projects

SECRET = "Mrs Patient's " + "key-123"


def test_a_bug_in_a_command_is_reported_as_one_and_logged_without_its_message(cli, home, monkeypatch):
    def faulty(path, progress):
        try:
            {}[SECRET]
        except KeyError as error:
            raise TypeError(SECRET) from error

    monkeypatch.setattr(projects, "check", faulty)
    code, _, message = cli("check", "any.wsd")
    log = (home / "logs" / "errors.log").read_text()
    assert code == 70 and "bug in WSD Desk (TypeError)" in message and "errors.log" in message
    assert "KeyError" in log and "in faulty" in log and SECRET not in log + message


def test_the_log_takes_numbers_and_types_but_no_text_and_stays_small(home, monkeypatch):
    monkeypatch.setattr(errors, "_MAX_LOG_BYTES", 1000)
    errors.start_logging()
    for _ in range(50):
        logging.getLogger("wsd_desk.any").warning("Tried %d times: %s, %r", 3, SECRET, ValueError(SECRET))
    logs = [path.read_text() for path in (home / "logs").iterdir()]
    assert len(logs) == 2 and all(len(log) <= 1000 for log in logs)
    assert logs[0].endswith("wsd_desk.any: Tried 3 times: <str>, '<ValueError>'\n")


def test_a_bug_is_reported_also_when_it_cannot_be_logged(home):
    (home / "logs").touch()
    assert "could not be logged" in errors.report_bug(ValueError())
