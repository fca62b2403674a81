"""A card shows all that is known of one concept. Its parents, children and related concepts are links."""

from html import escape

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from wsd_desk.desk import Desk
from wsd_desk.desk.vocabularies import relatives, synonyms
from wsd_desk.gui import theme
from wsd_desk.phrases import shortened, undirected
from wsd_desk.records import Concept

MAX_NAMES = 60
_BRIEF_NAMES, _BRIEF_DEFINITION = 8, 700


class ConceptCard(QTextBrowser):
    followed = Signal(object)
    """A link led to this concept."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Concept card")
        self.document().setDocumentMargin(12)
        self.anchorClicked.connect(self._follow)
        self._desk = desk
        self._links: list[Concept] = []
        self.concept: Concept | None = None

    def show_concept(self, concept: Concept | None) -> None:
        self.concept, self._links = concept, []
        self.setHtml(undirected(self._html(concept)) if concept else "")

    def _follow(self, link: QUrl) -> None:
        self.show_concept(self._links[int(link.fragment())])
        self.followed.emit(self.concept)

    def _html(self, concept: Concept) -> str:
        facts = [concept.id, *(f"{kind.name} ({kind.id})" for kind in concept.types)]
        parts = [f'<h3 style="margin: 0">{escape(concept.name)}</h3>', _muted(" · ".join(facts))]
        parts += [f"<p>{escape(d.text)} {_muted(d.source)}</p>" for d in concept.definitions]
        parts += [] if concept.definitions else [f"<p>{_muted('No definition.')}</p>"]
        for group in relatives(self._desk.vocabulary, concept.id):
            parts.append(_section(group.heading, list(map(self._link, group.concepts)), group.total))
        names = [f"{escape(text)} {_muted(', '.join(by))}".strip() for text, by in synonyms(concept).items()]
        parts.append(_section("Names", names[:MAX_NAMES], len(names)))
        parts.append(_section("Codes", list(map(escape, concept.codes[:MAX_NAMES])), len(concept.codes)))
        return "".join(parts)

    def _link(self, concept: Concept) -> str:
        self._links.append(concept)
        return f'<a href="#{len(self._links) - 1}">{escape(concept.name)}</a>'


def brief_card(concept: Concept) -> str:
    """Write a concept as rich text that is short enough for a tooltip."""
    facts = " · ".join([concept.id, *(kind.name for kind in concept.types), *concept.codes[:3]])
    others = [name for name in synonyms(concept) if name != concept.name][:_BRIEF_NAMES]
    lines = [f"<b>{escape(undirected(concept.name))}</b>", _muted(facts)]
    lines += [escape(shortened(undirected(each.text), _BRIEF_DEFINITION)) for each in concept.definitions[:1]]
    lines += [_muted(f"Also: {'; '.join(others)}")] if others else []
    return f"<p>{'<br>'.join(lines)}</p>"


def _muted(text: str) -> str:
    return f'<span style="color: {theme.colours().muted}">{escape(undirected(text))}</span>' if text else ""


def _section(heading: str, items: list[str], total: int) -> str:
    more = [_muted(f"and {total - len(items):,} more")] if total > len(items) else []
    return f"<p><b>{heading}</b><br>{' · '.join(items + more)}</p>" if items else ""
