"""The linker offers the right concept for a span, says where it came from, and is never its own evidence."""

from dataclasses import replace

import pytest

from benchmarks import linking as benchmark
from tests.linking.gold import gold, mentions
from tests.vocabulary.making import DISEASE, PHENOMENON, QUALITY, built, entry, read
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.records import Provenance, SemanticType

DRUG = SemanticType("T121", "Pharmacologic Substance", "Chemicals & Drugs")
DISEASES = {
    "kidney": ["Kidney Diseases", "Kidney Disorder"],
    "kidney-tumor": ["Kidney Neoplasms"],
    "liver": ["Liver Diseases"],
    "high": ["Hypertension"],
    "low": ["Hypotension"],
    "type-1": ["Diabetes Mellitus, Type 1"],
    "type-2": ["Diabetes Mellitus, Type 2"],
    "bladder": ["Overactive Bladder"],
    "sclerosis": ["Multiple Sclerosis", "MS"],
    "stenosis": ["Mitral Stenosis"],
    "coryza": ["Common Cold", "cold"],
    "breast": ["Breast Neoplasms", "Breast Cancer"],
}


@pytest.fixture
def vocabulary():
    return built(
        *(entry(id_, *names, source="MSH", types=[DISEASE]) for id_, names in DISEASES.items()),
        *(entry(name, name.title(), source="MSH", types=[DRUG]) for name in ("cyclosporine", "sodium")),
        entry(
            "twin", "Breast Carcinoma", "Breast Cancer", "Mammary Carcinoma", source="NCI", types=[DISEASE]
        ),
        entry("chill", "Cold Temperature", "cold", types=[PHENOMENON]),
        entry("unlabelled", "Unlabelled", "cold", types=[QUALITY]),
    )


def offer(vocabulary, marked, *taught, **options):
    """Return the candidates of a text's last mention."""
    return Linker(vocabulary, GoldLexicon(map(gold, taught))).propose(mentions(marked), **options)[-1]


@pytest.mark.parametrize(
    ("marked", "concept", "matched"),
    [
        ("[diseases of the kidney]", "kidney", "Kidney Diseases"),
        ("[renal tumours]", "kidney-tumor", "Kidney Neoplasms"),
        ("[hepatotoxicity]", "liver", "Liver Diseases"),
        ("[severe hypotension]", "low", "Hypotension"),
        ("[hypertensive]", "high", "Hypertension"),
        ("[type II diabetes]", "type-2", "Diabetes Mellitus, Type 2"),
        ("[type I diabetes]", "type-1", "Diabetes Mellitus, Type 1"),
        ("[cyclosporin]", "cyclosporine", "Cyclosporine"),
        ("[Na]", "sodium", "Sodium"),
    ],
)
def test_a_near_match_comes_first_with_the_name_that_matched(vocabulary, marked, concept, matched):
    first = offer(vocabulary, marked)[0]
    assert (first.concept, first.provenance, first.matched) == (concept, (Provenance.APPROXIMATE,), matched)
    assert offer(vocabulary, marked, approximate=False) == []


def test_a_long_form_beats_the_short_forms_own_sense_which_is_still_offered(vocabulary):
    found = offer(vocabulary, "Mitral stenosis (MS) is rare. [MS] kills.", approximate=False)
    assert [(each.concept, each.provenance) for each in found] == [
        ("stenosis", (Provenance.LONG_FORM,)),
        ("sclerosis", (Provenance.EXACT,)),
    ]
    nested = offer(vocabulary, "Mitral stenosis (MS) is rare. [Severe MS] kills.")[0]
    assert (nested.concept, nested.provenance) == ("stenosis", (Provenance.LONG_FORM, Provenance.APPROXIMATE))


def test_an_undefined_short_form_is_spelled_out_from_its_document(vocabulary):
    first = offer(vocabulary, "Overactive bladder is common, and [OAB] is treatable.")[0]
    assert (first.concept, first.matched) == ("bladder", "overactive bladder")


def test_gold_teaches_a_string_and_those_like_it_an_id_that_the_vocabulary_lacks(vocabulary):
    taught = "Cows get [grass tetany|OMIM:1].", "Ewes get [grass tetany|OMIM:1]."
    same, like = (offer(vocabulary, text, *taught)[0] for text in ("[Grass tetany]", "[acute grass tetany]"))
    assert (same.concept, same.provenance) == ("OMIM:1", (Provenance.GOLD,))
    assert (like.concept, like.matched) == ("OMIM:1", "grass tetany")
    assert like.provenance == (Provenance.GOLD, Provenance.APPROXIMATE)


def test_the_source_that_gold_keeps_to_decides_between_twins():
    vocabulary = built(
        entry("mesh", "Breast Neoplasms", "Breast Cancer", "Breast Tumors", source="MSH", types=[DISEASE]),
        entry("nci", "Breast Carcinoma", "Breast Cancer", "Mammary Carcinoma", source="NCI", types=[DISEASE]),
        *(entry(f"{s}{n}", f"{s} {n}", source=s, types=[DISEASE]) for s in ("MSH", "NCI") for n in range(60)),
    )
    for source, twin in (("MSH", "mesh"), ("NCI", "nci")):
        taught = [f"On [{source} {n}|{source}{n}]." for n in range(60)]
        assert offer(vocabulary, "[mammary carcinoma]", *taught)[0].concept == twin
    untaught = {each.concept: each.probability for each in offer(vocabulary, "[mammary carcinoma]")}
    assert untaught["nci"] > 0.2


def test_homonyms_share_the_probability_until_gold_tells_them_apart(vocabulary):
    chances = [each.probability for each in offer(vocabulary, "[cold]", approximate=False)]
    assert 0.5 < sum(chances) < 1
    assert min(chances) > 0.08
    first = offer(vocabulary, "[cold]", *(f"Day {n} was [cold|chill]." for n in range(6)))[0]
    assert (first.concept, first.provenance) == ("chill", (Provenance.EXACT, Provenance.GOLD))
    assert first.probability > 0.8


def test_what_names_nothing_leaves_the_probability_to_none(vocabulary):
    assert sum(each.probability for each in offer(vocabulary, "[sodium lamp factory workers]")) < 0.5
    assert offer(vocabulary, "[hypertension]")[0].probability > 0.7


@pytest.mark.parametrize("text", ["-", "the", "(", "a*b(+", "Ω", "İ", "1", "x" * 3000, "kidney " * 500])
def test_any_span_can_be_linked(vocabulary, text):
    found = offer(vocabulary, f"Before ({text}) and [{text}] after", "[kidney trouble|kidney] [-|X1]")
    assert len(found) <= 9
    assert 0 <= sum(each.probability for each in found) <= 1


def test_a_decided_mention_is_linked_as_if_its_document_had_no_gold(vocabulary):
    own = "A [cold|X1], a [cold|X1] and a [bad cold|X2]."
    other = "The [cold|chill] and [kidney trouble|kidney]."
    linkers = (Linker(vocabulary, GoldLexicon(map(gold, taught))) for taught in ([own, other], [other]))
    taught, untaught = (linker.propose(mentions(own)) for linker in linkers)
    assert taught == untaught


def test_an_open_mention_follows_a_decision_in_its_document_at_once(vocabulary):
    linker = Linker(vocabulary, GoldLexicon(gold(f"Day {n} was [cold|chill].") for n in range(5)))
    marked = "A [cold|coryza] is a [cold]."
    assert linker.propose(mentions(marked))[1][0].concept == "chill"
    linker.lexicon.update(gold(marked))
    decided, still_open = (found[0] for found in linker.propose(mentions(marked)))
    assert (decided.concept, still_open.concept) == ("chill", "coryza")
    assert Provenance.GOLD in still_open.provenance
    listed = replace(mentions(marked)[1], candidates=("coryza", "chill"))
    assert linker.weigh([listed])[0][0].concept == "chill"


@pytest.mark.parametrize(
    ("origin", "how"), [("imported", Provenance.LISTED), ("proposed", Provenance.PROPOSAL)]
)
def test_a_mentions_own_candidates_are_kept_and_have_a_fair_chance(vocabulary, origin, how):
    mention = replace(mentions("[hypertension]")[0], candidates=("X1", "high"), origin=origin)
    linker = Linker(vocabulary)
    first, second = linker.propose([mention], limit=1)[0]
    assert (first.concept, second.concept, second.provenance) == ("high", "X1", (how,))
    assert second.probability > 0.2
    assert linker.weigh([replace(mention, candidates=("high", "X1"))]) == [[first, second]]


@pytest.mark.parametrize(("quick", "approximate"), [(False, True), (False, False), (True, True)])
def test_weighing_what_was_proposed_gives_the_same_again_in_any_batch(vocabulary, quick, approximate):
    def linker():
        return Linker(vocabulary).quick() if quick else Linker(vocabulary)

    found = mentions(
        "[Kidney disease], [cold], [renal tumors], [cyclosporin] and [liver and kidney disorders]"
    )
    proposed = linker().propose(found, approximate=approximate)
    for mention, candidates in zip(found, proposed, strict=True):
        listed = replace(mention, candidates=tuple(sorted(each.concept for each in candidates)))
        assert linker().weigh([listed]) == [candidates]


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("approximate", [False, True])
def test_a_batch_gets_what_each_mention_gets_alone(vocabulary, quick, approximate):
    taught = "A [cold|chill] and a [renal disease|kidney]. More [cold]."
    texts = (
        taught,
        "[Colds], [cold], [sodium], [hypotension], [MS] or [renal disease]",
        "Mitral stenosis (MS): [MS]",
    )
    found = [mention for text in texts for mention in mentions(text)]
    found.append(replace(found[4], candidates=("high",)))

    def proposed(some, *labelled):
        linker = Linker(vocabulary, GoldLexicon(labelled))
        return (linker.quick() if quick else linker).propose(some, approximate=approximate)

    for labelled in ((), (gold(taught),)):
        assert proposed(found, *labelled) == [proposed([mention], *labelled)[0] for mention in found]


def test_a_long_form_that_is_a_name_is_offered_with_its_twins_and_no_search_is_made(vocabulary):
    found = offer(vocabulary, "Mammary carcinoma (MC) is common. [MC] kills.")
    assert [each.concept for each in found] == ["twin", "breast"]
    assert [each.concept for each in offer(vocabulary, "Kidney disease (KD) is common. [KD] kills.")] == [
        "kidney"
    ]
    assert offer(vocabulary, "Renal disease (RD) is common. [RD] kills.")[0].concept == "kidney"


def test_a_quick_linker_seeks_near_matches_only_for_a_span_in_doubt(vocabulary):
    assert len(offer(vocabulary, "[kidney disease]")) > 1
    exact, near = Linker(vocabulary).quick().propose(mentions("[kidney disease] or [renal disease]"))
    assert ([each.concept for each in exact], near[0].concept) == (["kidney"], "kidney")


def test_it_links_the_ncbi_development_set(data):
    vocabulary = read(data / "open-rrf")
    train, test = (benchmark.as_gold(benchmark.read(data, n), vocabulary) for n in benchmark.ROWS["ncbi"][1])
    labels = benchmark.counted(test, train, vocabulary)
    figures = benchmark.figures(labels, benchmark.by_linker(train, labels, vocabulary))
    assert figures["first"] > 0.9
    assert figures["among_nine"] > 0.96


def test_decisions_in_one_document_redo_no_work_for_it_but_do_reach_the_others(vocabulary):
    linker, elsewhere = Linker(vocabulary), mentions("So [cold].")
    taught = gold("[cold|chill] [kidney trouble] [liver trouble]")
    linker.lexicon.update(taught)
    kept = linker.rankings(taught.document.hash)
    for concept in ("coryza", "unlabelled"):
        linker.lexicon.update(gold(f"[cold|{concept}] [kidney trouble|kidney] [liver trouble]"))
        assert linker.propose(elsewhere)[0][0].concept == concept
        assert linker.rankings(taught.document.hash) is kept
    linker.lexicon.update(gold("Very [cold|chill]."))
    assert linker.rankings(taught.document.hash) is not kept


def test_a_mention_has_the_exact_senses_of_its_term(vocabulary):
    mention = replace(mentions("[SODIUM] IN THE DIET")[0], term="sodium")
    (found,) = Linker(vocabulary).propose([mention], approximate=False)
    assert [(each.concept, each.provenance) for each in found] == [("sodium", (Provenance.EXACT,))]
