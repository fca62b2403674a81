"""What a large vocabulary makes ambiguous and few curators want to decide."""

EVERYDAY = 1000
"""A word that more concepts than this use is an everyday one. The larger the vocabulary, the more words are."""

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

_WORDS = """
ability able abnormal absence absent action active activity acute add addition additional administered
administration adult affect affected age aged agent aim amount analysis animal appear application applied approach
area article assay assess assessed assessment associated association author available average background based
baseline basis benefit best better body care case cause caused cell center centre change changed characteristic
child chronic class clinical combination combined common compare compared comparison complete component concentration
conclusion condition confirmed considered consistent content control controlled correlation course criterion current
daily data day decrease decreased degree demonstrated dependent described design detected detection determination
determine determined developed development diagnosis difference different direct disease disorder distribution
dose drug duration early effect effective efficacy elevated end evaluated evaluation event evidence examination
examined experience experiment experimental factor feature female final find finding first five follow followed
following form formation found four free frequency frequent function functional further future general given goal
good great greater group health healthy high higher history hour human identified identify impact important
improved improvement include included including increase increased increasing independent index indicate indicated
individual induced influence information initial interaction interval intervention investigated investigation
involved involvement key known lack large last late later left length less level life like likely limited line local
long loss low lower made main major male man management marked material maximum mean measure measured measurement
mechanism median medical method mild minimum minor minute model moderate month multiple near need negative new normal
novel number objective observation observed obtained old older onset open order outcome overall paper parameter part
participant patient pattern people percent percentage performance performed period person phase place point poor
population positive possible post potential practice presence present presented previous primary prior problem
procedure process produced production profile program property proportion proposed protein provide provided purpose
quality range rapid rare rate ratio received recent reduced reduction region related relation relationship relative
report reported required research respectively response result review right risk role sample score second secondary
seen selected series set setting severe severity short show showed shown significance significant similar simple
single site size small source specific stage standard state status step strategy strong structure studied study
subject suggest support symptom system target technique term test tested testing therapy third three time tissue
total treated treatment trial two type unit unknown use used useful using value variable variation various
view way week woman work year young
"""
GENERAL_WORDS = frozenset(_WORDS.split())
