"""A winner that is only the best of a bad lot is never offered as sure."""

from wsd_desk.desk.curating.concordance import Concordance, GroupKind
from wsd_desk.desk.desk import Choice, Desk
from wsd_desk.desk.importing import import_files
from wsd_desk.desk.ranker import Ranker
from wsd_desk.progress import silent
from wsd_desk.records import Caveat

TEXTS = {
    "first": "Interferon reduced relapses and brain lesions in MS.",
    "fitting": "Patients with relapsing MS had demyelinating lesions and disability.",
    "cows": "Dairy cows on pasture ate 2 kg of mown swards (MS) a day.",
}


def test_the_concordance_doubts_it_also_after_the_terms_first_decision(tmp_path, monkeypatch):
    monkeypatch.setattr("wsd_desk.desk.curating.scores._MIN_LEAD", 0)  # only the caveat can raise a doubt
    paths = [tmp_path / f"{name}.txt" for name in TEXTS]
    for path in paths:
        path.write_text(TEXTS[path.stem])
    with Desk.create(tmp_path / "p.wsd", "ann") as desk:
        import_files(desk, paths)
        desk.refresh()
        ranker, term = Ranker(desk), desk.term("MS")
        first, _, cows = desk.lists.term_mentions(term)
        desk.decide(Choice(first, (ranker.rank([first])[0].winner,)))
        (ranking,) = ranker.rank([cows])
        assert Caveat.NONE_FITS in ranking.caveats
        lines = Concordance(desk, ranker, term).fetcher()(silent).new
    groups = {line.mention.document.id: line.group.kind for line in lines}
    assert groups == {"fitting": GroupKind.SUGGESTED, "cows": GroupKind.DOUBTFUL}
