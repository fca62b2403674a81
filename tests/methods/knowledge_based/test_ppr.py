import random

import networkx
import pytest

from tests.methods.made import entry, knowing, mention
from wsd_desk.methods import registry


def name(node):
    return "thing" + "".join("bcdfghklmn"[int(digit)] for digit in str(node))


@pytest.mark.parametrize(("settings", "within"), [("", 1e-3), (":damping=0.5", 1e-3), (":solver=push", 0.05)])
@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_networkx(tmp_path, seed, settings, within):
    graph = networkx.barabasi_albert_graph(300, 2, seed=seed)
    graph.add_node(300)
    rng = random.Random(seed)
    senses, pair, plain = (rng.sample(range(n, 300, 3), size) for n, size in enumerate((4, 2, 8)))
    shared = dict.fromkeys(senses, "cold") | dict.fromkeys(pair, "lead")
    entries = [
        entry(f"X:{n}", name(n), *[shared[n]] if n in shared else [], links=[f"X:{m}" for m in graph[n]])
        for n in graph
    ]
    text = f"A cold, a lead and a cold: {', '.join(map(name, [*plain, 300]))}."
    method = registry.create(f"ppr{settings}", knowing(tmp_path, entries))
    (ranking,) = method.score([mention(text, [f"X:{n}" for n in senses])])

    starts = dict.fromkeys([*plain, 300], 1) | dict.fromkeys(pair, 0.5)
    ranks = networkx.pagerank(graph, method.settings.damping, starts, max_iter=1000, tol=1e-12)
    total = sum(ranks[n] for n in senses)
    assert ranking.scores == pytest.approx({f"X:{n}": ranks[n] / total for n in senses}, rel=within)


@pytest.fixture
def knowledge(tmp_path):
    leaves = [entry(f"X:leaf{n}", name(n), links=["X:hub"]) for n in range(9)]
    return knowing(
        tmp_path,
        [
            entry("X:1", "Coryza", "cold", links=["X:hub", "X:nose"]),
            entry("X:2", "Chill", "cold", links=[("PAR", "X:ice")]),
            entry("X:3", "Loner", "cold"),
            entry("X:hub", "Disease"),
            entry("X:nose", "Nose", "NZ"),
            entry("X:ice", "Ice"),
            entry("X:virus", "Virus", links=["X:hub", "X:nose"]),
            entry("X:far", "Faraway", links=["X:farther"]),
            entry("X:farther", "Farther"),
            *leaves,
        ],
    )


def ranked(knowledge, text, spec="ppr"):
    return registry.create(spec, knowledge).score([mention(text, ["X:1", "X:2", "X:3"])])[0]


@pytest.mark.parametrize("spec", ["ppr", "ppr:solver=push"])
def test_it_makes_up_no_ranking(knowledge, spec):
    assert (
        ranked(knowledge, "A cold, faraway.", spec).reason == "no path from the context; X:3 has no relations"
    )
    assert ranked(knowledge, "A cold, and more colds.", spec).reason == "no other concept in the text"


def test_names_under_three_characters_are_not_in_the_dictionary(knowledge):
    assert not ranked(knowledge, "A cold in NZ.").scores
    assert ranked(knowledge, "A cold in the nose.").winner == "X:1"


def test_a_kind_of_relation_can_be_left_out(knowledge):
    assert ranked(knowledge, "A cold virus on ice.").winner == "X:2"
    assert ranked(knowledge, "A cold virus on ice.", "ppr:without=CHD").winner == "X:1"
    assert "no relations of other kinds" in ranked(knowledge, "A cold virus.", "ppr:without=CHD+RO").reason


def test_evidence_has_the_path_that_avoids_hubs(knowledge):
    asked = mention("A cold virus on ice.", ["X:1", "X:2"])
    evidence = registry.create("ppr", knowledge).explain(asked, "X:1")
    assert evidence.paths == (("Virus", "Nose", "Coryza"),)
    assert [(clue.label, clue.spans) for clue in evidence.sections[0].clues] == [("Virus", ((7, 12),))]
