"""A sampling plan draws a quota of mentions for chosen terms, one an abstract, in a seeded order."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Literal

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.importing import import_documents
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.phrases import counted
from wsd_desk.progress import Progress, silent
from wsd_desk.project.index import random_key
from wsd_desk.project.lists import MentionRow
from wsd_desk.records import AnnotatedDocument, ConceptId, Mention, MentionKey

_OVERSAMPLING = 2


@dataclass(frozen=True)
class Plan:
    """A plan asks for `quota` gold mentions of each term, or of each of its senses, in abstracts from `source`."""

    terms: Sequence[str]
    quota: int = 100
    per: Literal["term", "sense"] = "term"
    seed: int = 0
    source: Literal["project", "pubmed"] = "project"

    def __post_init__(self) -> None:
        vars(self).update(terms=as_tuple(self.terms))
        if not self.terms or self.quota < 1 or self.per not in ("term", "sense"):
            raise DeskError(
                "A plan needs at least one term, and a quota of 1 or more for each term or sense."
            )


@dataclass(frozen=True, slots=True)
class Quota:
    """A quota says how far a term has got. `senses` counts the abstracts whose gold gives each candidate."""

    term: str
    senses: Counter[ConceptId]
    wanted: int  # more gold mentions, at the least
    available: int  # abstracts that have not been drawn on
    target: int  # gold mentions in all

    @property
    def done(self) -> int:
        """This counts the gold that goes towards the target. What a sense has beyond its quota does not."""
        return self.target - self.wanted

    @property
    def summary(self) -> str:
        left = (
            f"{self.wanted:,} more wanted, {counted(self.available, 'abstract')} left"
            if self.wanted
            else "quota met"
        )
        return f"{self.term}: {self.senses.total():,} gold; {left}"


def plan_of(desk: Desk) -> Plan | None:
    """Return the project's sampling plan, if it has one."""
    return Plan(**desk.settings.plan) if desk.settings.plan else None


def set_plan(desk: Desk, plan: Plan, progress: Progress = silent) -> list[str]:
    """Keep a plan, first fetching its abstracts if they are to come from PubMed, and return remarks."""
    terms = list(dict.fromkeys(desk.term(term, any_case=False) for term in plan.terms))
    keep = partial(desk.configure, plan={**asdict(plan), "terms": terms})
    remarks = _fetch(desk, plan, terms, keep, progress) if plan.source == "pubmed" else []
    keep()  # this writes nothing if the import has kept it, in its own step of undo
    desk.refresh(progress)
    return remarks + [
        f"“{quota.term}” needs {quota.wanted:,} more, but is open in {counted(quota.available, 'abstract')}."
        for quota in quotas(desk)
        if quota.wanted > quota.available
    ]


def _fetch(
    desk: Desk, plan: Plan, terms: list[str], then: Callable[[], None], progress: Progress
) -> list[str]:
    """Import a seeded draw from each term's hits, with some to spare for abstracts that will not serve."""
    from wsd_desk import pubmed
    from wsd_desk.desk.pubmed import connect

    client, pmids, remarks = connect(), [], []
    for term in terms:
        hits = client.search(pubmed.phrase(term), pubmed.CAP, progress)
        senses = max(1, len(desk.vocabulary.senses(term))) if plan.per == "sense" else 1
        drawn = sorted(hits.pmids, key=lambda pmid: _sort_key(plan, int(pmid)))
        pmids += drawn[: _OVERSAMPLING * plan.quota * senses]
        remarks += hits.warnings
    documents = (AnnotatedDocument(citation.document) for citation in client.fetch(pmids, progress))
    return import_documents(desk, documents, "PubMed, for the sampling plan", then=then).lines() + remarks


def quotas(desk: Desk) -> list[Quota]:
    """Say how far each of the plan's terms has got, as of the last refresh. With no plan there are none."""
    return PlanProgress(desk).quotas()


class PlanProgress:
    """This says how far the whole plan has got. It counts a term again only if the term has changed."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._counted: dict[str, tuple[object, Quota]] = {}

    def quotas(self) -> list[Quota]:
        plan = plan_of(self._desk)
        return [self._quota(plan, term) for term in plan.terms] if plan else []

    def _quota(self, plan: Plan, term: str) -> Quota:
        version = plan, self._desk.lists.term_version(term), self._desk.finder.hidden
        if term not in self._counted or self._counted[term][0] != version:
            self._counted[term] = version, _draw(self._desk, plan, term)[0]
        return self._counted[term][1]


def progress_summary(found: Sequence[Quota]) -> str:
    """Word a plan's progress, as in `37 of 200 gold mentions (18%); 0 of 2 terms at quota.`"""
    done, target = sum(each.done for each in found), sum(each.target for each in found)
    met = f"{sum(not each.wanted for each in found):,} of {counted(len(found), 'term')} at quota"
    return f"{done:,} of {counted(target, 'gold mention')} ({100 * done // max(target, 1)}%); {met}."


def remaining(desk: Desk, count: int, after: Mention | None = None) -> list[Mention]:
    """List the plan's next mentions, term by term, leaving out terms that have met their quota."""
    plan = plan_of(desk)
    if plan is None:
        raise DeskError("This project has no sampling plan.")
    terms = list(plan.terms)
    first = terms.index(after.term) if after and after.term in terms else 0
    found: list[Mention] = []
    skipped: list[Mention] = []
    for term in terms[first:] + terms[:first]:
        quota, drawn = _draw(desk, plan, term)
        cut = _sort_key(plan, random_key(after)) if after and after.term == term else b""
        size = min(count, quota.wanted)
        onward = [row for key, row in drawn if key > cut][:size]
        found += desk.lists.mentions_at(onward)
        skipped += desk.lists.mentions_at([row for key, row in drawn if key <= cut][: size - len(onward)])
        if len(found) >= count:
            break
    return (found + skipped)[:count]


def planned(desk: Desk) -> set[MentionKey] | None:
    """Give the keys of all the mentions that the plan still wants, or None if there is no plan."""
    return {mention.key for mention in remaining(desk, 1 << 30)} if desk.settings.plan else None


def _draw(desk: Desk, plan: Plan, term: str) -> tuple[Quota, list[tuple[bytes, MentionRow]]]:
    """Give a term's progress, and one open mention from each abstract with no answer for it, in order."""
    rows = desk.lists.term_rows(term)
    answered = {row.document for row in rows if row.status != "open"}
    senses = Counter(dict.fromkeys(sorted({id_ for row in rows for id_ in row.candidates}), 0))
    gold = {row.document: row.gold[0] for row in rows if row.gold}
    senses.update(gold.values())
    if plan.per == "term":
        counts = [len(gold)]
    else:
        counts = [count for id_, count in senses.items() if not desk.finder.hidden.hides(term, id_)] or [0]
    wanted = sum(max(0, plan.quota - count) for count in counts)
    # The abstract's first mention: drawing among them would favour abstracts that repeat the term.
    firsts = {row.document: row for row in sorted(rows, reverse=True) if row.document not in answered}
    drawn = sorted((_sort_key(plan, row.random_key), row) for row in firsts.values())
    return Quota(term, senses, wanted, len(drawn), plan.quota * len(counts)), drawn


def _sort_key(plan: Plan, number: int) -> bytes:
    return hashlib.blake2b(b"%d %d" % (plan.seed, number), digest_size=8).digest()
