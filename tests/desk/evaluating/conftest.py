from tests.evaluation.conftest import gold_desk  # noqa: F401
