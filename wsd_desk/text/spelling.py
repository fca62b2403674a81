"""The variants of a word get one spelling here: American, with Greek letters spelled out and arabic numerals."""

import re
from functools import lru_cache

_LETTER_NAMES = """
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi
psi omega
"""
SPELLED = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LETTER_NAMES.split(), strict=True))
"""Abstracts write "TNF-α" where vocabularies write "TNF-alpha"."""

GREEK_NAMES = frozenset(SPELLED.values())
LONG_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|omega"
SHORT_GREEK = "mu|nu|pi|chi|phi|psi|rho|tau|eta|iota"

_GREEK = re.compile(
    r"((?<![\u0370-\u03ff\u1f00-\u1fff])(?=[Α-Ωα-ω]{1,3}(?![\u0370-\u03ff\u1f00-\u1fff]))[Α-Ωα-ω]+"
    rf"|(?i:{LONG_GREEK})(?=(?i:[a-dr]?(?:$|\d|{LONG_GREEK}|[α-ω])|[a-z]\d|i{{1,3}}b?$)|(?<=[a-z])(?:[A-Z]{{2}}|S$))"
    rf"|(?<=[A-Z]{{2}})(?:{SHORT_GREEK})(?=\d*$))"
)
_MAY_BE_GREEK = re.compile(r"[Α-ω]|[a-z](?<=[A-Z]{2}.)|[aAnN](?<=(?i:pha|eta|mma|lta|lon|ppa|bda|gma|ega))")
_SHARP_S = re.compile(r"(?<![a-zäöü])ß")
_WHOLE = re.compile(r"\d*μ(?:[glmsavu]|mol|ci|eq|gy|sec)\d?|promega", re.IGNORECASE)

_BRITISH = {
    r"(tum|col|behavi|lab|od|vap|hum|flav|fav|harb|neighb|hon|rig|vig|endeav|arm|rum|sav|parl)our": r"\1or",
    r"(cent|fib|lit|met|tit|goit|calib|lust|theat|spect|sab|meag|mit|och)re(?=$|glass|optic)": r"\1er",
    r"(cent|tit)r(ed|ing)$": r"\1er\2",
    r"(?<=[a-z])ae(?=mi[ac]|mo[a-z]|sth)|^ae(?=tio|sth|stiv)|(?<=h)ae(?=m)": "e",
    r"(p(?=aed)|c(?=ae[cs][a-z])|f(?=aec)|gyn(?=aec)|^n(?=aev)|^l(?=aev)|pal(?=aeo)|chim|spiroch|leuk|leuc)ae": r"\1e",
    r"(^|o|^(?:an|anti|di|met|non|para|peri|post|trans|intra)|yl)oe(?=soph|str|dem)": r"\1e",
    r"(lymph|myx|papill|lip)oedem": r"\1edem",
    r"(f(?=oet[aiou])|c(?=oeli|oele$)|rrh|pn(?=oe(?:a|ic))|^am(?=oeb)|[a-z]am(?=oeb)|homo?(?=oeo))oe": r"\1e",
    r"([a-z]{2}(?:[lnmrtdg]|ic|thes|phas|path))is(?=(?:e|ed|ers?|ing|able|ability|ation|ational)$)": r"\1iz",
    r"(?<=[a-z]{2})lys(?=(?:e|ed|er|ing|able)$)": "lyz",
    r"(label|model|signal|counsel|channel|tunnel|travel|level|cancel|fuel|total|equal)l(?=ed$|ing$|[eo]r$)": r"\1",
    r"(anal|homol|catal|orthol|paral)ogue$": r"\1og",
    r"(def|off|lic)ence$": r"\1ense",
    r"leuc(?=em|o(?:cy|pe|pl|en|dy|tri|de|ma|rr|to|ph|po|si|ar|ag))": "leuk",
    r"(^pr(?=ae[cv])|^fr(?=aen)|ph(?=aeoch)|^c(?=aerul))ae": r"\1e",
    r"sulph": "sulf",
    r"\bmoul(?=[dt])": "mol",
    r"manoeuv(?:re$|r(?=[aei]))": "maneuver",
    r"(gram|neuron)(?:(?<=m)me|(?<=n)e)$": r"\1",
}
_RULES = [(re.compile(pattern), spelling) for pattern, spelling in _BRITISH.items()]
_MAY_BE_BRITISH = re.compile(
    r"our|[tbgh]r(?:e$|e[dgo]|ing)|ae.|oe|[iy]s(?:e[dr]?$|ing|ab|at)|ll(?:ed|ing|[eo]r)$|ogue|ence$|leuc|sulph|moul|mme$|rone$"
)
_WORDS = """
ageing:aging aluminium:aluminum artefact:artifact artefactual:artifactual caesium:cesium draught:draft
enrolment:enrollment fulfil:fulfill fulfilment:fulfillment grey:gray haem:heme hemophilus:haemophilus
jewellery:jewelry judgement:judgment practise:practice practised:practiced practising:practicing sceptical:skeptical
tyre:tire
"""
_AMERICAN = dict(pair.split(":") for pair in _WORDS.split())
_SAME_IN_BOTH = re.compile(
    r"(?:pr|unr|prem|prom|dem|surm|expert|treat|advert|parad|merchand|mort|chast|val|den|^cer|^lor|chem)is(?:e[dr]?|ing)$"
    r"|^(?:caes(?:alp|ar$)|haemophilus|faec(?:ali|iu|is)|laevi|aestivum|coelico|foetidus|palaemon|taberna|palustre)"
    r"|[a-z]amoeba$|dicrocoel|^spirochaeta"
)

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix"
ARABIC = {
    f"{roman}{subtype}": f"{number}{subtype}"
    for number, roman in enumerate(_ROMAN.split(), 1)
    for subtype in ("", "a", "b", "c")
    if f"{roman}{subtype}" != "via"
}
_ALSO_LETTERS = frozenset(
    f"{roman}{subtype}" for roman in ("v", "x", "xi") for subtype in ("", "a", "b", "c")
)
_ALSO_LETTERS |= {"ia", "ib", "ic", "vic"}
_NUMBERED = re.compile(
    r"(?:type|class|factor|grade|stage|phase|complex|nerve|collagen|annexin|layer|level|group|cn|[a-z]{3}osis)(?:e?s)?"
)
_LETTERED = re.compile(r"troponins?|antigens?|h?a?emoglobins?|iodi[dn]e|alpha|α|\d+")


def american(word: str) -> str:
    """Return the American spelling of a folded word in the singular."""
    if word in _AMERICAN:
        return _AMERICAN[word]
    if len(word) > 4 and _MAY_BE_BRITISH.search(word) and not _SAME_IN_BOTH.search(word):
        return _respelled(word)
    return word


@lru_cache(4096)
def _respelled(word: str) -> str:
    for pattern, spelling in _RULES:
        if pattern.search(word):  # much quicker than a substitution that finds nothing
            word = pattern.sub(spelling, word)
    return word


def with_true_greek(word: str) -> str:
    """Replace the letters that typists take for Greek ones, as in "TGF-ß" and "TNF-ɑ"."""
    return _SHARP_S.sub("β", word).replace("ɑ", "α").replace("ɛ", "ε").replace("ς", "σ")


def greek_parts(word: str) -> list[str]:
    """Split a word at its Greek letters, and spell them out: "TNFα" and "TNFalpha" give "TNF" and "alpha"."""
    pieces = _GREEK.split(word) if _MAY_BE_GREEK.search(word) else [word]
    if len(pieces) == 1 or _WHOLE.fullmatch(word):
        return [word]
    parts: list[str] = []
    for number, piece in enumerate(pieces):
        if number % 2 and not piece.isascii():
            parts += [SPELLED.get(letter, letter) for letter in piece.casefold()]
        elif piece:
            parts.append(piece)
    return parts


def arabic(before: str, word: str, after: str) -> str | None:
    """Return the number that a folded word stands for between two others, if it is a roman numeral there.

    "V" and "X" are letters unless a word such as "factor" comes first, so "chromosome X" is not "chromosome 10".
    """
    if word in _ALSO_LETTERS and not _NUMBERED.fullmatch(before):
        return None
    if word == "i" and (_LETTERED.fullmatch(before) or after.startswith(("kappa", "κ"))):
        return None
    return ARABIC.get(word)
