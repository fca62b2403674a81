"""The data card says what a corpus holds and how it was made."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from wsd_desk.desk.core.stored_concepts import LOCAL
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.publisher import Publisher
from wsd_desk.desk.exporting.selection import Selected, Selection
from wsd_desk.evaluation.stats.agreement import team_agreement
from wsd_desk.evaluation.stats.span_agreement import span_agreement
from wsd_desk.formats.stated import KEYS
from wsd_desk.records import AnnotatedDocument, ConceptId
from wsd_desk.vocabulary.about import STARTER_SOURCE
from wsd_desk.vocabulary.starter import OWN_SOURCE

VERSION = 1
Card = dict[str, Any]
_Sense = tuple[str, str, tuple[ConceptId, ...]]  # a term, an outcome and its concepts


class Tally:
    """A tally counts the documents as they go out."""

    def __init__(self, *, lists_documents: bool) -> None:
        self._lists_documents = lists_documents
        self.by_document: list[Card] = []
        self.scopes: dict[str, Counter[bool]] = defaultdict(
            Counter
        )  # documents, by whether they are finished
        self.support: Counter[tuple[int, int]] = Counter()  # by the curators who answered and who agreed
        self.documents: Counter[str] = Counter()  # by part
        self.mentions: Counter[str] = Counter()  # by part
        self.senses: dict[_Sense, Counter[str]] = defaultdict(Counter)  # by part
        self.by: dict[str, Counter[str]] = {
            name: Counter() for name in ("outcome", "how", "queue", "release")
        }
        self.concepts: set[ConceptId] = set()
        self.scores: Counter[int] = Counter()  # by tenth

    def count(self, documents: Iterable[AnnotatedDocument], part: str) -> Iterator[AnnotatedDocument]:
        for annotated in documents:
            self.documents[part] += 1
            self.mentions[part] += len(annotated.answers)
            self.scopes[annotated.scope][annotated.finished] += 1
            self.support.update([(a.decision.answered, a.decision.agreed) for a in annotated.answers])
            if self._lists_documents:
                stated = {key: getattr(annotated, key) for key in KEYS} if annotated.scope else {}
                self.by_document.append(
                    {"id": annotated.document.id, "hash": annotated.document.hash, **stated}
                )
            for name, counts in self.by.items():
                counts.update([getattr(answer.decision, name) for answer in annotated.answers])
            for answer in annotated.answers:
                mention, decision = answer.mention, answer.decision
                self.senses[mention.term, decision.outcome, decision.concepts][part] += 1
                self.concepts.update(mention.candidates, decision.concepts)
                if decision.score is not None:
                    self.scores[min(int(10 * decision.score), 9)] += 1
            yield annotated

    def sizes(self) -> Card:
        """Return what every card starts with."""
        return {
            "data_card_version": VERSION,
            "documents": self.documents.total(),
            "mentions": self.mentions.total(),
            "terms": len({term for term, _, _ in self.senses}),
            "parts": {
                part: {"documents": n, "mentions": self.mentions[part]} for part, n in self.documents.items()
            },
            "outcomes": dict(self.by["outcome"].most_common()),
        }


def data_card(
    desk: Desk, tally: Tally, selected: Selected, publisher: Publisher, selection: Selection
) -> Card:
    """Return the content of a gold corpus's card, but for what its writer adds: the format and the checksums."""
    by = {name: dict(counts.most_common()) for name, counts in tally.by.items()}
    mentions, how, terms = tally.mentions.total(), by["how"], {term for term, _, _ in tally.senses}
    team = team_agreement(selected.shared)
    guidelines = dict(desk.lists.guidelines())
    local = {id_ for id_ in tally.concepts if id_.startswith(f"{LOCAL}:")}
    decided = {id_ for _, _, ids in tally.senses for id_ in ids}
    model_written = {id_ for id_ in decided if _is_model_written(desk, id_)}

    def share(concepts: set[ConceptId]) -> float:
        return sum(
            n.total() for (_, _, ids), n in tally.senses.items() if not concepts.isdisjoint(ids)
        ) / max(mentions, 1)

    return {
        **tally.sizes(),
        "scope": {s: {"finished": n[True], "unfinished": n[False]} for s, n in tally.scopes.items()},
        "unfinished_documents": sum(counts[False] for counts in tally.scopes.values()),
        "open_mentions_known": selected.finishing.knows_mentions,
        "support": [
            {"answered": answered, "agreed": agreed, "mentions": n}
            for (answered, agreed), n in sorted(tally.support.items())
        ],
        "annotated_once_share": sum(n for (answered, _), n in tally.support.items() if answered == 1)
        / max(mentions, 1),
        "annotators_unknown_share": tally.support[0, 0] / max(mentions, 1),
        "local_sense_share": share(local),
        "model_written_sense_share": share(model_written),
        "documents_left_out": dict(selected.documents_left_out),
        "imported_mentions": dict(selected.imported.most_common()),
        "import_remarks": dict(_import_remarks(desk)),
        "exported": datetime.now(UTC).isoformat(timespec="seconds") if publisher.curator_names else "",
        "left_out": dict(+selected.left_out),
        "disputed_types": selected.disputed_types,
        "curators": {
            publisher.curator(name) or "(imported gold)": count
            for name, count in selected.curators.most_common()
        },
        "how": how,
        "blind_share": how.get("blind", 0) / max(mentions, 1),
        "bulk_share": how.get("bulk", 0) / max(mentions, 1),
        "queues": {queue: count for queue, count in by["queue"].items() if queue},
        "agreement": asdict(team.overall) | {"mean_cohen_kappa_over_terms": team.mean_over_terms.cohen_kappa},
        "span_agreement": asdict(span_agreement(selected.marks)[0]),
        "second_annotations": [
            asdict(each) | {"curator": publisher.curator(each.curator)}
            for each in selected.comparer.comparisons()
        ],
        "vocabulary": {
            "release": desk.release,
            "releases_of_decisions": by["release"],
            "notice": "" if desk.lacks_vocabulary else desk.vocabulary.info.notice,
            "names_included": publisher.licence.gives_names,
        },
        "sampling_plan": desk.settings.plan,
        "project_guidelines": guidelines.pop(("", ""), ""),
        "guidelines": [
            {"term": term, "concept": concept, "text": text}
            for (term, concept), text in guidelines.items()
            if term in terms or not selection.terms
        ],
        "senses": [
            {
                "term": term,
                "outcome": outcome,
                "concepts": ids,
                "names": list(map(publisher.licence.name, ids)),
                "local": not local.isdisjoint(ids),
                "model_written": not model_written.isdisjoint(ids),
                "mentions": dict(sorted(parts.items())),
            }
            for (term, outcome, ids), parts in sorted(tally.senses.items())
        ],
        "selection": asdict(selection) | {"curators": list(map(publisher.curator, selection.curators))},
    }


def _is_model_written(desk: Desk, id_: ConceptId) -> bool:
    """Tell whether the name or the definition that curators chose a sense by is the starter's own."""
    if not (concept := desk.concept(id_)):
        return False
    named_by = {name.source for name in concept.names if name.text == concept.name} - {STARTER_SOURCE}
    return named_by == {OWN_SOURCE} or any(each.source == OWN_SOURCE for each in concept.definitions[:1])


def _import_remarks(desk: Desk) -> Counter[str]:
    """Count what the imports that stand could not bring in as their files had it."""
    imports = desk.project.values("import").values()
    return sum((Counter(about.get("remarks", {})) for about in imports), Counter[str]())
