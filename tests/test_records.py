"""The records that cross between layers."""

import pickle

from tests.methods.made import mention
from wsd_desk.records import Caveat, Ranking


def test_caveats_keep_their_kinds_when_they_are_joined():
    ranking = pickle.loads(pickle.dumps(Ranking({"a": 1}, Caveat.NONE_FITS, "", "without ppr")))
    assert Caveat.NONE_FITS in ranking.caveats
    assert ranking.reason == "no candidate fits this text well; without ppr"
    assert Ranking.cannot_tell(Caveat.FAILED, "KeyError: 1").reason == "failed: KeyError: 1"


def test_a_mention_in_context_is_one_line_of_whole_words():
    cold = mention("Patients who had\na cold were sent homewards.", ())
    assert cold.in_context(12) == "…who had a [cold] were sent…"
    assert cold.in_context(marks="«»") == "Patients who had a «cold» were sent homewards."
