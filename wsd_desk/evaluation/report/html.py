"""The report is one HTML file that loads nothing else."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape

from wsd_desk.evaluation.linking.summary import LinkingSummary
from wsd_desk.evaluation.report.plots import PLOTS
from wsd_desk.evaluation.report.summary import Summary
from wsd_desk.phrases import undirected
from wsd_desk.tables import Table

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2430; background: #fff; max-width: 1100px;
  margin: 2rem auto; padding: 0 1.5rem; }
h1 { font-size: 1.6rem; margin-bottom: .2rem; } h2 { font-size: 1.2rem; margin: 2.4rem 0 .6rem; }
h3 { font-size: .95rem; margin: 1.2rem 0 .2rem; }
nav a { margin-right: 1rem; color: #0b67ad; } summary { cursor: pointer; color: #0b67ad; margin: .6rem 0; }
.table { overflow-x: auto; } table { border-collapse: collapse; font-size: .85rem; }
th, td { padding: .22rem .6rem; border-bottom: 1px solid #e3e7ec; } th { border-bottom-color: #1b2430; }
.text { text-align: left; } .number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; } .note { color: #5b6675; font-size: .85rem; }
.caution { background: #ffecb8; padding: .5rem .8rem; border-radius: 4px; }
img { max-width: 100%; display: block; margin: 1rem 0; break-inside: avoid; }
.pair { display: flex; flex-wrap: wrap; gap: 0 1rem; }
"""
_MAX_UNFOLDED_ROWS = 30  # rows, beyond which a table is folded away


def html_report(
    title: str, summary: Summary, linking: LinkingSummary | None, about: Table, plots: Mapping[str, bytes]
) -> str:
    """Return the report's HTML. `plots` has an SVG file for each key of `PLOTS`, if any gold was a choice."""
    sections, cautions = {}, summary.cautions
    if linking and linking.is_distinct:
        first, *others = linking.tables.values()
        more = "".join(f"<h3>{escape(table.title)}</h3>{_foldable(table)}" for table in others)
        sections["Linking"] = f"<p>{escape(linking.headline)}</p>{first.html()}{_listed(linking.notes)}{more}"
        cautions = [*cautions, *linking.cautions]
    if plots:
        sections |= _choice_sections(summary, plots)
    sections["Settings"] = about.html()
    page = "\n".join(
        [
            '<!doctype html><html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
            f"<h1>{escape(title)}</h1>",
            f"<nav>{' '.join(f'<a href=#s{n}>{name}</a>' for n, name in enumerate(sections))}</nav>",
            *(f"<p class=caution>{escape(caution)}</p>" for caution in cautions),
            *(f"<h2 id=s{n}>{name}</h2>{body}" for n, (name, body) in enumerate(sections.items())),
            "</body></html>\n",
        ]
    )
    return undirected(page)


def _choice_sections(summary: Summary, plots: Mapping[str, bytes]) -> dict[str, str]:
    def image(name: str) -> str:
        return f'<img alt="{PLOTS[name]}" src="data:image/svg+xml;base64,{b64encode(plots[name]).decode()}">'

    tables = {name: _foldable(table) for name, table in summary.tables.items()}
    confusions = (summary.confusion(term=term) for term in summary.evaluation.terms.names)
    matrices = "".join(f"<h3>{escape(table.title)}</h3>{table.html()}" for table in confusions)
    return {
        "Choice among candidates": f"<p>{escape(summary.headline)}</p>"
        + summary.tables["methods"].html()
        + image("accuracy"),
        "Notes": _listed(summary.notes),
        "Paired tests": tables["comparisons"],
        "Slices": tables["slices"],
        "Terms": image("heat-map") + tables["terms"],
        "Confusions": "<p class=note>The best method, on the term where it makes most errors.</p>"
        + image("confusion")
        + f"<details><summary>Every term</summary>{matrices}</details>",
        "Learning curves": image("learning"),
        "Confidence": f"<div class=pair>{image('calibration')}{image('coverage')}</div>",
    }


def _listed(notes: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(note)}</li>' for note in notes)}</ul>"


def _foldable(table: Table) -> str:
    if len(table.rows) <= _MAX_UNFOLDED_ROWS:
        return table.html()
    return (
        f"<details><summary>{escape(table.title)}: {len(table.rows):,} rows</summary>{table.html()}</details>"
    )
