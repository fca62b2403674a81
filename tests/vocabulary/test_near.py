import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.vocabulary.making import built, entry
from wsd_desk.vocabulary import NearName, near
from wsd_desk.vocabulary.near import NameIndex

AWKWARD = [
    "TNFα",
    "HER2+",
    "HER2-",
    "Protein S",
    "Type II cell",
    "Crohn's disease",
    "Ménière",
    "ICUs",
    "感冒",
    "x" * 60,
]


@pytest.fixture(scope="module")
def vocabulary():
    return built(
        entry("X1", "Kidney Failure", "Failure, Renal", "Renal Failure", "Renal Failures"),
        entry("X2", "Acute Renal Failure"),
        entry("X3", "Heart Failure"),
        entry("X4", "Hyperglycemia"),
        entry("X5", "Patient Dropouts"),
        entry("X6", "Interleukin-18", "IL-18"),
        entry("X7", "Interleukin-180"),
        entry("X9", "Diabetes"),
        entry("X10", "Antidiabetics"),
        entry("X8", "Uremia", "Kidney Failure"),
        *(entry(f"Y{n}", name) for n, name in enumerate(AWKWARD)),
        name="near",
    )


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("failure acute renal", "Acute Renal Failure"),
        ("severe heart failure", "Heart Failure"),
        ("acute failure", "Acute Renal Failure"),
        ("hyperglycaemic", "Hyperglycemia"),
        ("hyperglyecmia", "Hyperglycemia"),
        ("diabetic", "Diabetes"),
        ("drop outs", "Patient Dropouts"),
        ("IL18", "IL-18"),
        ("interleukin 18", "Interleukin-18"),
    ],
)
def test_a_variant_finds_its_name(vocabulary, text, name):
    assert vocabulary.near(text)[0].name == name
    assert vocabulary.near(text, trusting=True)[0].name == name


def test_a_trusting_search_gives_a_known_word_only_its_own_stem():
    names = "Infection", "Infected", "Injection"
    vocabulary = built(*(entry(name, name) for name in names), name="trusting")
    assert {hit.name for hit in vocabulary.near("infection")} == set(names)
    assert [hit.name for hit in vocabulary.near("infection", trusting=True)] == ["Infection", "Infected"]


def test_each_concept_comes_once_with_its_nearest_name_as_it_reads_best(vocabulary):
    found = vocabulary.near("RENAL FAILURES", 3)
    assert found[0] == NearName("X1", "Renal Failure", 1.0, preferred=False)
    assert [name.concept for name in found[:2]] == ["X1", "X2"]
    assert 1 > found[1].similarity > found[2].similarity > 0
    assert [(name.concept, name.preferred) for name in vocabulary.near("kidney failure", 2)] == [
        ("X1", True),
        ("X8", False),
    ]


@pytest.mark.parametrize("name", AWKWARD)
def test_a_name_is_nearest_to_itself_on_disk_and_in_memory(vocabulary, name):
    assert vocabulary.near(name)[0][1:3] == (name, 1.0)
    assert NameIndex.of(AWKWARD).nearest(name)[0] == (AWKWARD.index(name), 1.0)


def test_a_word_of_a_name_counts_once():
    assert NameIndex.of(["hepatitis", "hepatic"]).nearest("hepatic hepatitis")[0][1] < 0.75


def test_a_batch_is_its_strings_one_by_one(vocabulary):
    texts = ["heart failures", "", "zzzz", "Heart failure", "uraemic", "heart failures"]
    assert vocabulary.near_all(iter(texts), 2) == [vocabulary.near(text, 2) for text in texts]


@given(st.lists(st.text(max_size=12), max_size=5), st.text(max_size=30), st.booleans())
def test_any_strings_give_an_ordered_answer(names, text, typed):
    found = NameIndex.of(names).nearest(text, 3, typed=typed)
    similarities = [similarity for _, similarity in found]
    assert len(dict(found)) == len(found) <= min(3, len(names))
    assert similarities == sorted(similarities, reverse=True)
    assert all(0 <= similarity <= 1 for similarity in similarities)


def test_a_common_word_counts_in_long_names_and_finds_its_short_ones(monkeypatch):
    rng = random.Random(0)
    names = [f"{''.join(rng.choices('bcdfg', k=5))} syndrome" for _ in range(300)]
    names += ["very rare familial lung syndrome", "syndrome"]
    whole = NameIndex.of(names)
    monkeypatch.setattr(near, "_MIN_HEAD", 5)
    headed = NameIndex.of(names)
    for text in ("familial lung syndrome", "unheard syndrome"):
        assert headed.nearest(text, 1) == whole.nearest(text, 1)
    assert headed.nearest("unheard syndrome")[0][0] == names.index("syndrome")


def test_a_concept_with_many_like_names_does_not_crowd_out_the_others():
    crowd = entry("X1", *(f"lung cancer {n}" for n in range(300)))
    vocabulary = built(crowd, entry("X2", "cancer of the left lower lobe of the lung"))
    assert [name.concept for name in vocabulary.near("lung cancer", 2)] == ["X1", "X2"]
