"""A corpus, gold or silver, is fitted to its format, written aside, read back, described, and moved into place."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

import orjson

from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.exporting.card import Card, Tally, markdown
from wsd_desk.desk.exporting.splits import Splits, split
from wsd_desk.desk.exporting.target import CARD_MARKDOWN, CONCEPTS, compress, drafted, uncompressed
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.cards import CARD_JSON, checksum, companion
from wsd_desk.formats.corpora.mention_table import write_rows
from wsd_desk.formats.fitting import Fitting
from wsd_desk.formats.registry import FORMATS, WRITERS
from wsd_desk.formats.writing import write
from wsd_desk.progress import Progress
from wsd_desk.records import AnnotatedDocument, Concept, Definition


@dataclass(frozen=True)
class Exported:
    """An export reports where it wrote, the content of its data card, and its remarks."""

    path: Path
    card_path: Path
    card: Card
    report: Report

    def lines(self, places: int = 5) -> list[str]:
        card = self.card
        done = "Wrote marks that no person has checked" if card.get("silver") else "Exported"
        lines = [f"{done} to {self.path}. Documents: {card['documents']:,}; mentions: {card['mentions']:,}."]
        if card["splits"]:
            lines.append(
                f"Mentions by part: {_counts({p: n['mentions'] for p, n in card['parts'].items()})}."
            )
        if card["left_out"]:
            lines.append(f"Mentions left out: {_counts(card['left_out'])}.")
        return [*lines, *self.report.lines(places), f"The data card is {self.card_path}."]


class CorpusWriter:
    """This writes one corpus. With no `format`, the target's suffix chooses it. With `splits`, it is a folder."""

    def __init__(
        self,
        target: Path | str,
        format: str,
        report: Report,
        *,
        splits: Splits | None = None,
        simplify: bool = False,
        overwrite: bool = False,
    ) -> None:
        self.target = Path(target).expanduser().resolve()
        plain = uncompressed(self.target)
        self.format = format.lower() or next(
            (n for n in WRITERS if FORMATS[n].suffix == plain.suffix.lower() != ""), "jsonl"
        )
        if self.format not in WRITERS:
            raise DeskError(f"There is no format “{self.format}”. Choose from {', '.join(WRITERS)}.")
        if plain != self.target and (splits or not FORMATS[self.format].suffix):
            raise DeskError(f"{self.target}: this corpus is a folder, so its name cannot end in .gz.")
        self.holds, self.report, self.tally = WRITERS[self.format].holds, report, Tally()
        self._splits, self._overwrite = splits, overwrite
        self._fitting = Fitting(self.format, report, simplify)

    def write(
        self,
        documents: Iterable[AnnotatedDocument],
        describe: Callable[[], Card],
        progress: Progress,
        *,
        names: Licence | None = None,
        readable: Callable[[Card], str] = markdown,
    ) -> Exported:
        """Write the documents and their card, whole or not at all. `describe` is called once they are counted.

        With `names`, a table of the concepts goes along, as far as that licence allows.
        """
        splits, suffix = self._splits, FORMATS[self.format].suffix
        is_folder = bool(splits) or not suffix
        with drafted(self.target, is_folder, self._overwrite) as draft:
            if self.format == "csv":
                documents = (annotated for annotated in documents if annotated.answers)
            if splits:
                draft.corpus.mkdir()
            for part, members in (split(documents, splits) if splits else {"all": documents}).items():
                fitted = self.tally.count(self._fitting.fit(members), part)
                if first := next(fitted, None):
                    path = draft.corpus / f"{part}{suffix}" if splits else uncompressed(draft.corpus)
                    write(chain([first], fitted), path, self.format, progress)
                elif splits:
                    self.report.remark("Parts not written, for want of documents", part)
            card = describe()
            if not self.tally.documents:
                causes = _counts(card["left_out"] | self.report.counts)
                raise DeskError("There is nothing to export." + (f" Left out: {causes}." if causes else ""))
            compress(draft.corpus)
            if names:
                rows = (_concept_row(names.concept(id_)) for id_ in sorted(self.tally.concepts))
                write_rows(draft.beside(CONCEPTS), ("id", "name", "definition", "source"), rows)
            card |= {
                "format": self.format,
                "splits": splits and asdict(splits),
                "remarks": dict(self.report.counts),
                "files": draft.checksums(),
            }
            page = draft.beside(CARD_MARKDOWN)
            page.write_bytes(readable(card).encode())
            card["files"][page.name] = checksum(page)
            draft.beside(CARD_JSON).write_bytes(orjson.dumps(card, option=orjson.OPT_INDENT_2))
        return Exported(self.target, companion(self.target, is_folder, CARD_MARKDOWN), card, self.report)


def _counts(numbers: dict[str, int]) -> str:
    return "; ".join(f"{what} {count:,}" for what, count in numbers.items())


def _concept_row(concept: Concept) -> tuple[str, str, str, str]:
    definition = next(iter(concept.definitions), Definition(""))
    return concept.id, concept.name, definition.text, definition.source
