"""Importing generated files of about the size of MeSH, MedGen, NCIt and Mondo, and a tenth of it.

python -m benchmarks.open_vocabularies
"""

import gzip
import os
import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.measure import WSD_DESK, timed_command
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.starter import descriptors

_RANDOM = random.Random(0)
_WORDS = sorted({word for descriptor in descriptors() for word in words(descriptor.name)})
_QUALIFIER = (
    "<AllowableQualifier><QualifierUI>Q1</QualifierUI><Abbreviation>AA</Abbreviation></AllowableQualifier>"
)


def _text(length: int) -> str:
    return " ".join(_RANDOM.choices(_WORDS, k=length))


def _mesh(kind: str, stem: str, count: int, terms: int, extra: str) -> Iterator[str]:
    yield f"<{kind}RecordSet>"
    for n in range(count):
        term = (
            "<Term><TermUI>T1</TermUI><String>{}</String><DateCreated><Year>1999</Year></DateCreated></Term>"
        )
        yield (
            f"<{kind}Record><{stem}UI>{kind[0]}{n:06}</{stem}UI><{stem}Name><String>{_text(3)}</String></{stem}Name>"
            f"{extra.format(n=n, up=n // 10)}<ConceptList><Concept PreferredConceptYN='Y'><ScopeNote>"
            f"{_text(3 * terms)}</ScopeNote><TermList>{''.join(term.format(_text(3)) for _ in range(terms))}"
            f"</TermList></Concept></ConceptList></{kind}Record>"
        )
    yield f"</{kind}RecordSet>"


def _files(source: str, share: float) -> dict[str, Iterable[str]]:
    def each(count: int) -> range:
        return range(int(count * share))

    if source == "mesh":
        trees = (
            "<TreeNumberList><TreeNumber>{n}</TreeNumber><TreeNumber>{up}.{n}</TreeNumber></TreeNumberList>"
        )
        mapped = (
            "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D{up:06}</DescriptorUI>"
            "</DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>"
        )
        return {
            "desc.gz": _mesh("Descriptor", "Descriptor", len(each(31_000)), 8, 20 * _QUALIFIER + trees),
            "supp.gz": _mesh("Supplemental", "SupplementalRecord", len(each(320_000)), 2, mapped),
        }
    if source == "medgen":
        names = (f"C{n // 4:07}|P|PF|Y|A||||MSH|MH|D{n // 4}|{_text(3)}|N|" for n in each(880_000))
        links = (f"C{n // 8:07}|A|AUI|RO|C{n % 9973:07}|A||R|MSH|MSH|N|" for n in each(1_700_000))
        return {
            "MGCONSO.RRF.gz": ["#CUI|TS|STT|ISPREF|AUI|SAUI|SCUI|SDUI|SAB|TTY|CODE|STR|SUPPRESS|", *names],
            "MGREL.RRF.gz": ["#CUI1|AUI1|STYPE1|REL|CUI2|AUI2|RELA|RUI|SAB|SL|SUPPRESS|", *links],
        }
    if source == "ncit":
        row = "C{}\t<http://example.org>\tC{}\t{}|{}|{}\t{}\t\t\tFinding\t"
        rows = (row.format(n, n // 10, _text(3), _text(3), _text(2), _text(25)) for n in each(200_000))
        return {"Thesaurus.txt.gz": rows}
    stanza = '[Term]\nid: X:{0}\nname: {2}\ndef: "{3}" []\nis_a: X:{1}\nxref: UMLS:C{0:07}\n'
    stanza += 5 * 'synonym: "{2} {0}" EXACT []\n' + 12 * 'xref: GARD:{0} {{source="MONDO:equivalentTo"}}\n'
    return {"x.obo.gz": (stanza.format(n, n // 10, _text(3), _text(25)) for n in each(56_000))}


def main() -> None:
    for source in ("mesh", "medgen", "ncit", "obo"):
        for share in (0.1, 1):
            with tempfile.TemporaryDirectory() as folder:
                os.environ["WSD_DESK_HOME"] = str(Path(folder, "home"))
                for name, lines in _files(source, share).items():
                    with gzip.open(Path(folder, name), "wt", 1, "utf-8") as file:
                        file.writelines(line + "\n" for line in lines)
                command = [*WSD_DESK, "vocabulary", "import", folder, "--name", source]
                timed_command(f"import {source}", command, share=share)


if __name__ == "__main__":
    main()
