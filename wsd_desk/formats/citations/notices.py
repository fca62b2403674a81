"""Databases add a publisher's notice to an abstract, or put a placeholder where there is none."""

import re

_MARKS = (
    "©",
    "Ⓒ",
    "ⓒ",
    "(c)",
    "(C)",
    "Copyright",
    "by copyright",
    "eserved",
    "Published by",
    "COPYR",
    "T FROM ",
    "open access",
    "public domain",
    "not available",
    "Thieme",
)
_SIGN = r"(?:[©Ⓒⓒ]|\([cC]\))"
_YEAR = r"(?:19|20)\d\d\b"
_OPENING = re.compile(
    rf"""(?:^|(?<=[.!?)\]"”’]))\s*(?:
        [(\[]?(?:Crown\ )?(?:Copyright|COPYRIGHT)(?::\ |\ ?(?:{_SIGN}|{_YEAR})
            |\ (?:by|&y&|The\ Author|of\ .{{1,150}}\ is\ the\ prop))
        | [(\[]?Â?[©Ⓒⓒ] | \([cC]\)\ ?(?:{_YEAR}\ ?[-,.]?\ ?(?:[A-Z\d]|by\ )|The\ Author) | All\ [Rr]ights\ [Rr]eserved
        | This\ article\ is\ protected\ by\ copyright | \((?i:PsycInfo\ Database\ Record)
        | Published\ by\ (?:Elsevier|Oxford\ Univ|John\ Wiley|Wiley|Springer|Wolters|BMJ|the\ BMJ)
        | \[ABSTRACT\ FROM\ [A-Z]+\] | (?:Graphical\ [Aa]bstract:?\ )?\[Figure\ not\ available
        | This\ is\ an\ open\ access\ article | (?:Georg\ )?Thieme(?:\ Verlag|\.\ All)
        | (?:Published\ {_YEAR}\.\ )?This\ article\ is\ a\ U\.?S\.?\ Government\ work
        | (?:[?\ufffd]\ ?)?{_YEAR},?(?:\ [A-Z&][\w.,&-]*){{1,8}}\ All\ rights\ reserved  # its sign was lost
    ) | \s(?:Copyright\ )?©\ ?{_YEAR}(?![^()]*\))""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=\.)\s*(?=[A-Z(\[©])|(?<=ights reserved)\s+")
_RIGHTS = re.compile(
    r"©|copyright|\(c\) ?\d|rights? reserved|\blicen[cs]e|creative ?commons|open.access|published by"
    r"|permissions?\b|public domain|on behalf of|re-?use\b|government work|abstract (?:may be abridged|from)"
    r"|original published version|download, or email|accuracy of the copy|figure not available"
    r"|article is a U\.|droits réservés|derechos reservados|rechte vorbehalten",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"(?:[A-Z]|Ltd|Inc|LLC|KGaA|KG|Co)\.|All [Rr]ights|Published by|This (?:is an open|article is)"
)
_SMALL_WORD = re.compile(
    r"(?<![\w(./'’-])(?!(?:of|and|the|for|by|on|de|et|al|part|under|to|exclusive|behalf)\b)[a-z]{2,}"
)
_LONGEST = 300  # characters in one sentence of a notice
_WITHIN = 1500  # characters from the end
_ABSTRACT = r"(?:abstracts?|summary|description)(?: text)?"
_THERE = r"(?:available|provided|found|present|given|supplied|applicable)"
_PLACEHOLDER = re.compile(
    rf"\W*(?:(?:(?:there is )?no|without) {_ABSTRACT}(?: is| was)?(?: {_THERE})?|none {_THERE}"
    rf"|(?:(?:an |the )?{_ABSTRACT}:? )?(?:is )?(?:not {_THERE}|unavailable|missing)"
    r"|this \w+ (?:has no|does not have an) abstract|n[/.]? ?a|nan|null|none|unknown|abstract"
    r"|kein abstract(?: verfügbar| vorhanden)?|international audience|)"
    r"(?: for this \w+| from (?:the )?(?:source|publisher))?\W*",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    """Tell whether a field only says that it is empty."""
    return len(text) < 60 and bool(_PLACEHOLDER.fullmatch(text))


def without_notices(abstract: str) -> tuple[str, str]:
    """Return an abstract of one line without the notices at its start and its end, and those notices."""
    start, end = _leading(abstract), len(abstract)
    if any(map(abstract[-_WITHIN:].__contains__, _MARKS)):
        openings = _OPENING.finditer(abstract, max(start, end - _WITHIN))
        end = next((found.start() for found in openings if _is_notice(abstract[found.start() :])), end)
    if is_placeholder(kept := abstract[start:end].strip()):
        return "", abstract
    return kept, f"{abstract[:start]} {abstract[end:]}".strip()


def _is_notice(text: str) -> bool:
    """A notice is made of sentences about rights, and of names."""
    return all(
        len(sentence) < _LONGEST and (_RIGHTS.search(sentence) or not _SMALL_WORD.search(sentence))
        for sentence in _SENTENCE_END.split(text)
    )


def _leading(abstract: str) -> int:
    """Find where a notice before the abstract ends. One that runs into the text without a stop stays."""
    end = 0
    if _OPENING.match(abstract):
        for stop in _SENTENCE_END.finditer(abstract, 0, _WITHIN):
            sentence = abstract[end : stop.start()]
            if not (_COMPANY.match(sentence) if end else not _SMALL_WORD.search(sentence)):
                break
            end = stop.end()
    return end
