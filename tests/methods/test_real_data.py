from wsd_desk.desk.evaluating import evaluate
from wsd_desk.desk.papers import gold_set
from wsd_desk.desk.vocabularies import import_vocabulary


def test_the_methods_that_need_no_background_keep_their_accuracy(data):
    import_vocabulary(data / "open-rrf", "open")
    with gold_set(data / "open-wsd" / "abbreviations", "open") as (desk, _):
        results = evaluate(desk, ["mrd", "ppr", "naive-bayes", "svm"])
    floors = {"mrd": 0.78, "ppr": 0.77, "naive-bayes": 0.90, "svm": 0.81}
    assert {name: results.accuracy(name) for name in floors if results.accuracy(name) < floors[name]} == {}
