"""Some ambiguous terms are not worth a key. No rule here depends on how large the vocabulary is."""

import re
from collections.abc import Sequence
from itertools import combinations

from wsd_desk.records import Concept
from wsd_desk.text.stems import STOP_WORDS, stems
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.terms import singular, term_of

GENERAL_TYPES = frozenset(
    {
        "T041",  # Mental Process
        "T051",  # Event
        "T052",  # Activity
        "T071",  # Entity
        "T077",  # Conceptual Entity
        "T078",  # Idea or Concept
        "T079",  # Temporal Concept
        "T080",  # Qualitative Concept
        "T081",  # Quantitative Concept
        "T082",  # Spatial Concept
        "T169",  # Functional Concept
        "T170",  # Intellectual Product
        "T185",  # Classification
    }
)

# Words that abstracts use whatever their subject, chosen by a model from the commonest words of 12,000 abstracts.
_EVERYDAY_WORDS = """
ability able abnormal absence absent absolute abundant academic accept acceptable access accompany according account
accuracy accurate achieve acquire act action active activity actual acute add addition additional address adequate
adjacent adjust administered administration admit adopt adult advance advantage adverse affect affected age aged
agent agreement aid aim allocate allow alone alter alteration alternative amount analysis analyze animal annual anti
apparent appear appearance applicable application applied apply approach appropriate approve approximate area arise
article ask aspect assay assess assessed assessment assign assist associated association assume assumption attempt
attribute author availability available average avoid aware background based baseline basic basis become begin
beginning believe belong beneficial benefit best better beyond body brief broad build burden calculate calculation
call candidate capability capable capacity care careful carry case category causal cause caused cell center centre
century certain challenge change changed characteristic characterization characterize child choice chronic
circumstance clarify class classic classical classification classify clear clinical close coefficient cohort collect
collection combination combine combined common comparable comparative compare compared comparison complete
completion complexity complicated complication component compose composition comprehensive comprise concentration
concept concern conclude conclusion concomitant concurrent condition conduct confidence confirm confirmed
consecutive consensus consequence consider considerable consideration considered consist consistent constant
constitute contain content context continue continuous contribute contribution control controlled conventional
correct correlate correlation corresponding cost count country course cover create criterion critical cross crucial
cumulative current daily data database dataset date day decade decision decline decrease decreased deep define
definite definition degree delay demand demonstrate demonstrated depend dependent depth derive describe described
description descriptive design despite detail detect detected detection determination determine determined develop
developed development diagnose diagnosis diagnostic diameter differ difference different differential difficult
difficulty dimension direct direction discover discovery discuss discussion disease disorder display distance
distinct distinguish distribution diverse divide document dose double drug duration earlier early easy effect
effective effectiveness efficacy efficiency efficient effort eight element elevated eligible elucidate emerge
emphasis emphasize employ enable end enhance enroll ensure entire entity equal equivalent error especially essential
establish estimate estimation evaluate evaluated evaluation event evidence evident exact examination examine
examined example exceed excellent exception excess excessive exclude exclusion exhibit exist existence expect
experience experiment experimental explain explanation explore expose extend extensive extent external extreme
facilitate fact factor fail false far fast favorable feasibility feasible feature female fewer final find finding
fine first five focus follow followed following form formation found four fourth framework free frequency frequent
full function functional fundamental further future gain general generate give given global goal good grade gradual
great greater group guideline half health healthy help helpful high higher highlight history hold home hospital hour
human hundred hypothesis hypothesize ideal identical identification identified identify illness illustrate immediate
impact implement implementation implication importance important improve improved improvement inadequate incidence
include included including inclusion incomplete increase increased increasing independent index indicate indicated
indication indicator indirect individual induce induced influence inform information initial insight instance
insufficient intensity interaction interest intermediate internal international interpretation interval intervention
intra introduce introduction investigate investigated investigation investigator involve involved involvement issue
item keep key knowledge known laboratory lack large larger last late later latter leading least leave left length
less lesser level life like likelihood likely limit limitation limited line link list literature little live local
location long longer loss low lower made magnitude main maintain major majority make male man manage management
manner marked material matter maximal maximum mean meaningful measure measured measurement mechanism median mediate
medical medication meet member meta method methodology middle mild million min minimal minimum minor minute mode
model moderate modern modify month multiple national natural nature near necessary need negative net new next nine
non none normal note novel number numerous objective observation observed obtain obtained obvious occur occurrence
offer old older ongoing onset open opportunity opposite optimal option order origin original outcome overall
overview pair paper parallel parameter part partial participant participate participation particular past patient
pattern people percent percentage perform performance performed period permit persist person perspective phase place
plan play plus point poor population portion position positive possibility possible post potential powerful
practical practice pre precise predict prediction predictor predominant prefer preliminary prepare presence present
presented prevalence prevent previous primary principal principle prior priority probability probable problem
procedure process produce produced product production professional profile program progress project prominent
promising promote property proportion propose proposed prospective protein protocol prove provide provided public
publication publish purpose qualitative quality quantify quantitative quantity question raise random randomize range
rank rapid rare rate ratio rationale reach real reason receive received recent recognize recommend recommendation
record recruit reduce reduced reduction refer reference reflect regard regardless region regular relate related
relation relationship relative relevance relevant reliable remain remarkable remove repeat report reported represent
representative require required requirement research researcher resource respect respective respectively respond
response responsible result return reveal review right rise risk robust role routine rule safe safety sample
scenario scheme science scientific score search sec second secondary see seek seem seen select selected separate
series serious serve service session set setting seven severe severity shape share short shorter show showed shown
side significance significant similar simple simultaneous single site situation six size slight slow small smaller
source special specific stage standard start state statistic statistical status stay step strategy strong stronger
structural structure studied study subgroup subject subsequent subset substantial success successful sufficient
suggest suggestion suitable summarize summary support survey sustain symptom system systematic take target task team
technical technique technology ten tend tendency term test tested testing theoretical theory therapeutic therapy
third thought three time tissue today tool top topic total traditional treated treatment trend trial true turn
twenty twice two type typical unable unchanged unclear undergo underlying understand understanding underwent unique
unit unknown unusual update upper usage use used useful usefulness user using usual utility utilize valid validate
validation validity valuable value variability variable variation variety various vary version versus view visit
vitro vivo way weak week whole wide widespread woman work world worldwide worse year yield young younger
"""
EVERYDAY_WORDS = frozenset(_EVERYDAY_WORDS.split())
_ENDING = re.compile(r"(.{3,}?)(?:ed|ing|ly|est)")
_OWN_MEANING = frozenset({"aging", "crossing", "netting", "staging", "publishing"})


def is_everyday(term: str) -> bool:
    """Tell whether a term is a word of all scientific prose, such as "study" or "reported"."""
    if term in EVERYDAY_WORDS:
        return True
    if term in _OWN_MEANING or not (inflected := _ENDING.fullmatch(term)):
        return False
    stem = inflected[1]
    undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
    return not EVERYDAY_WORDS.isdisjoint((stem, f"{stem}e", undoubled, re.sub("i$", "y", stem)))


def is_abstract(sense: Concept) -> bool:
    """Tell whether a concept is only an idea, a quality or the like."""
    return bool(sense.types) and all(kind.id in GENERAL_TYPES for kind in sense.types)


def are_one_concept(senses: Sequence[Concept]) -> bool:
    """Tell whether some senses are one concept that sources have entered more than once."""
    first = _name_key(senses[0].name)
    if any(_name_key(sense.name) != first for sense in senses[1:]):
        return False
    return all(_are_twins(*pair) for pair in combinations(senses, 2))


def _name_key(name: str) -> list[str]:
    """Read "Rhinitis, Allergic" as "allergic rhinitis"."""
    ordered = " ".join(reversed(name.split(", ")))
    return [word for word in term_of(ordered.lower()).split() if len(word) == 1 or word not in STOP_WORDS]


def _are_twins(one: Concept, other: Concept) -> bool:
    """Tell two entries of a concept from two concepts of one name, as "Insulin" and the class "Insulins" are."""
    if one.types and other.types and {*one.types}.isdisjoint(other.types):
        return False
    if one.definitions and other.definitions and not (_defining(one) & _defining(other)):
        return False
    spellings = [[singular(word) for word in words(sense.name)] for sense in (one, other)]
    return spellings[0] != spellings[1] or bool(one.types) != bool(other.types)


def _defining(sense: Concept) -> set[str]:
    return {stem for definition in sense.definitions for stem in stems(definition.text)} - set(
        stems(sense.name)
    )
