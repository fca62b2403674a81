"""Gold teaches the finder here: which strings and types curators mark, and where their spans begin and end."""

from wsd_desk.linking.spans.finder import SpanFinder, SpanProposal, best_spans
from wsd_desk.linking.spans.model import SpanModel

__all__ = ["SpanFinder", "SpanModel", "SpanProposal", "best_spans"]
