"""RefWorks' tagged text opens each record with its type, and does not indent a field's further lines."""

import re

from wsd_desk.formats.citations.tagged import Tagging

# Only its own tags count, since a line of an abstract may open with "MS" or "CT".
_TAGS = (
    "RT|SR|ID|A[1-6]|T[1-3]|JF|JO|YR|FD|VO|IS|SP|OP|K1|AB|NO|ED|PB|PP|U[1-9]|U1[0-5]|SN|AV|AD|AN|LA|CL|SF|OT|LK|DO|CN|DB"
    "|DS|IP|RD|ST|UL|SL|LL|CR|WT|WV|WP|OL|PMID|PMCID|PM"
)
_FIELD = re.compile(rf"\ufeff*({_TAGS})(?:\s|$)(.*)")
_TYPE = re.compile(r"\ufeff*RT [A-Z][a-z]+(,? [A-Za-z]+|/\w+){0,3}\s*$")
_FRAME = re.compile(r"Refworks Export Tagged Format|Character Set=.*|Tag legend", re.IGNORECASE)

read = Tagging("refworks", _FIELD, lambda line, _: _TYPE.match(line), _FRAME).read
