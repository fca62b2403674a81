"""The NCI Thesaurus comes as a flat file, with NCI's map from its codes to CUIs."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from wsd_desk.files import streams
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, Relation
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.readers.reader import Reader, definitions, names
from wsd_desk.vocabulary.starter import semantic_types

_SOURCE = Source("NCI", "NCI Thesaurus")
_NOTICE = "The NCI Thesaurus is produced by the U.S. National Cancer Institute, under CC BY 4.0."
_MAPPING = re.compile(r"(C\d+)\|(C\d{7})\|")  # NCI's own `CL…` ids are not CUIs
_WITHDRAWN = {"Retired_Concept", "Obsolete_Concept"}
_FIELDS = 8  # a ninth, the subsets, is not needed


class NcitReader(Reader):
    """A concept takes its CUI if the map lies beside the file and has it, else `NCIT:` and its code."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        self.about = About("", f"NCIt {_release(self.files[-1])}".strip(), (_SOURCE,), _NOTICE)
        maps = self.beside("nci_code_cui_map*")[-1:]
        pairs = (_MAPPING.match(line) for path in maps for line in streams.lines(path, progress, self.report))
        cuis = {pair[1]: pair[2] for pair in pairs if pair}
        if not cuis:
            self.report.remark(
                "Files read without CUIs", self.files[0], 0, "no nci_code_cui_map lies beside it"
            )
        types = semantic_types()
        for path in self.files:
            for number, line in enumerate(streams.lines(path, progress, self.report), 1):
                cells = line.split("\t")
                if len(cells) < _FIELDS or not (synonyms := names(cells[3].split("|"), _SOURCE.id)):
                    if line.strip():
                        self.report.remark("Malformed rows", path, number, "too few fields, or no name")
                    continue
                code, _, parents, _, definition, _, status, kinds = map(str.strip, cells[:_FIELDS])
                if _WITHDRAWN.isdisjoint(status.split("|")):
                    concept = Concept(
                        cuis.get(code, f"NCIT:{code}"),
                        synonyms[0].text,
                        synonyms,
                        definitions(definition, _SOURCE.id),
                        tuple(types[kind] for kind in kinds.split("|") if kind in types),
                        (f"NCIT:{code}",),
                    )
                    above = [cuis.get(parent, f"NCIT:{parent}") for parent in parents.split("|") if parent]
                    yield ConceptEntry(concept, tuple(Relation("PAR", parent) for parent in above))


def _release(path: Path) -> str:
    """The file does not say its release, and its stable name does not either. Its date in the zip is the next best."""
    if named := re.search(r"\d\d\.\d\d[a-z]", path.name):
        return named[0]
    if not zipfile.is_zipfile(path):
        return ""
    with zipfile.ZipFile(path) as archive:
        return "{}-{:02}-{:02}".format(*max(member.date_time for member in archive.infolist()))
