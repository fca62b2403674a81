"""A field gives a PMID, a DOI, another id or a year only if it holds one."""

import re
import unicodedata
from urllib.parse import unquote

from wsd_desk.formats.citations.notices import is_placeholder

_NAMED_PMID = re.compile(
    r"(?:\b(?:PMID|PubMed[ _-]?ID)[\W_]{0,3}(?:NLM)?|\b(?:MEDLINE|PubMed|MED): ?|^(?:MEDLINE|PubMed) (?=\d{5})"
    r"|\bpubmed(?:\.ncbi\.nlm\.nih\.gov|\.gov)?(?:/|/?\?term=(?=\d{5,9}$))|\bdb=pubmed&\S{0,80}?list_uids="
    r"|europepmc\.org/(?:abstract|article)/MED/)0*([1-9][0-9]{0,8})(?!\w|\.[1-9])",
    re.IGNORECASE,
)
_OTHER_WORK = re.compile(
    r"\b(?:comments?|errat(?:um|a)|retraction|update|republished) (?:in|on|of|for|from)\b"
    r"|\b(?:of|see|also|in|to|with|as|by|cf)\W*$",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"0*([1-9][0-9]{0,8}|[1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,2})(?:[.,]0{1,2})?(?: ?\[[^\]]*\])?"
)
_POWER = re.compile(r"([1-9])[.,]([0-9]+)[eE]\+?0?([0-8])")
_DOI = re.compile(r"\b10\.\d+(?:\.\d+)*/\S+")
_NO_ID = re.compile(
    r"[-+]?0+(\.0+)?|-1|-99+|#.*[!?]|undefined|tb[acd]|true|false|nat|nil|x{2,}|pending|error|blank|empty"
    r"|no[ _-]?(pm)?id|((https?|ftp|file)://|www\.).*|[^\s@]+@[^\s@]+\.[a-z]+|\d[.,]\d+e\+\d+",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=\D|$|[01]\d[0-3]\d$)")


def bare_pmid(field: str) -> str:
    """Read a field that is meant for a PMID. A spreadsheet turns 12345678 into 12,345,678 or 1.2345678E+07."""
    field = unicodedata.normalize("NFKC", field).strip("='\"‘’“” \t")
    if (power := _POWER.fullmatch(field)) and len(power[2]) >= int(power[3]):
        field = power[1] + power[2][: int(power[3])]
    if number := _NUMBER.fullmatch(field):
        return number[1] if number[1].isdecimal() else re.sub(r"\D", "", number[1])
    return named_pmid(field)


def likely_pmid(field: str) -> str:
    """Read a number that nothing calls a PMID, if it is as long as nearly all of them are."""
    return pmid if len(pmid := bare_pmid(field)) in (7, 8) else ""


def named_pmid(field: str) -> str:
    """Find a number that is called a PMID, or is in a link to PubMed, unless a note gives it for another work."""
    found = _NAMED_PMID.search(field)
    return found[1] if found and not _OTHER_WORK.search(field, 0, found.start()) else ""


def doi(field: str) -> str:
    """Read a DOI, without its resolver's address."""
    found = _DOI.search(unquote(field) if "://" in field else field)
    return found[0] if found else ""


def other_id(field: str) -> str:
    """Return an id of any kind, unless it is a placeholder, an address or a number that a spreadsheet rounded."""
    return "" if is_placeholder(field) or _NO_ID.fullmatch(field) else field


def year(date: str) -> str:
    """Find the year in a date of any form, such as "Spring 2009" or "2009/03//"."""
    found = _YEAR.search(date)
    return found[0] if found else ""
