"""MeSH's descriptors and supplementary records come in NLM's XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from wsd_desk.files import streams, xml
from wsd_desk.phrases import single_spaced
from wsd_desk.progress import Progress
from wsd_desk.records import Concept, Relation, SemanticType
from wsd_desk.vocabulary.about import About, ConceptEntry, Source
from wsd_desk.vocabulary.readers.reader import Reader, definitions, names
from wsd_desk.vocabulary.starter import MESH_SOURCE, semantic_types

_NOTICE = (
    "MeSH is courtesy of the U.S. National Library of Medicine, and this copy may not be its most current."
)
_RECORDS = {  # the tag of a record: those of its id and its name
    "DescriptorRecord": ("DescriptorUI", "DescriptorName/String"),
    "SupplementalRecord": ("SupplementalRecordUI", "SupplementalRecordName/String"),
}
_LINKS = {
    "SeeRelatedList/SeeRelatedDescriptor/DescriptorReferredTo/DescriptorUI": "RO",
    "PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI": "RO",
    "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI": "RB",
}
_PREFERRED = "ConceptList/Concept[@PreferredConceptYN='Y']"


class MeshReader(Reader):
    """This reads each MeSH record as one concept, since citations and corpora are labelled with records."""

    def entries(self, progress: Progress) -> Iterator[ConceptEntry]:
        years = sorted({year for path in self.files for year in re.findall(r"20\d\d(?!\d)", path.name)})
        source = Source(MESH_SOURCE, "Medical Subject Headings")
        self.about = About("", " ".join(["MeSH", *years[-1:]]), (source,), _NOTICE)
        types = self._types()
        owners: dict[str, str] = {}
        in_trees = []
        for path in self.files:
            for record in xml.elements(path, tuple(_RECORDS), progress):
                if entry := self._entry(record, types, path):
                    trees = _texts(record, "TreeNumberList/TreeNumber")
                    owners |= dict.fromkeys(trees, entry.concept.id)
                    if trees:
                        in_trees.append((entry, trees))
                    else:
                        yield entry
        for entry, trees in in_trees:  # a parent may come after its child
            above = [tree.rpartition(".")[0] for tree in trees if "." in tree]
            parents = [Relation("PAR", owners[tree]) for tree in above if tree in owners]
            yield ConceptEntry(entry.concept, (*entry.relations, *parents))

    def _entry(
        self, record: xml.Element, types: dict[str, list[SemanticType]], path: Path
    ) -> ConceptEntry | None:
        ui, name = (single_spaced(record.findtext(tag, "")) for tag in _RECORDS[record.tag])
        if not (ui and name):
            self.report.remark("Records without an id or a name", path, record.sourceline, ui or name)
            return None
        note = record.findtext(f"{_PREFERRED}/ScopeNote") or record.findtext("Note", "")
        concept = Concept(
            f"MESH:{ui}",
            name,
            names([name, *_texts(record, "ConceptList/Concept/TermList/Term/String")], MESH_SOURCE),
            definitions(note, MESH_SOURCE),
            tuple(types.get(single_spaced(record.findtext(f"{_PREFERRED}/ConceptUI", "")), ())),
            (f"MESH:{ui}",),
        )
        links = [(kind, link.lstrip("*")) for tags, kind in _LINKS.items() for link in _texts(record, tags)]
        return ConceptEntry(concept, tuple(Relation(kind, f"MESH:{link}") for kind, link in links))

    def _types(self) -> dict[str, list[SemanticType]]:
        """Read the semantic types of each MeSH concept id from NLM's `M-id|type name` files."""
        types, known = defaultdict(list), semantic_types()
        for path in self.beside("umls_*_st.txt"):
            for number, line in enumerate(streams.lines(path, report=self.report), 1):
                concept, name, *_ = map(str.strip, f"{line}|".split("|"))
                if name in known:
                    types[concept].append(known[name])
                elif concept:
                    self.report.remark("Unknown semantic types left out", path, number, line)
        return types


def _texts(record: xml.Element, tags: str) -> list[str]:
    return [single_spaced(found.text or "") for found in record.iterfind(tags)]
