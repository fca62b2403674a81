"""Short forms mined from citations become further names of the concepts that bear their long forms."""

from collections.abc import Iterable

import polars as pl

from wsd_desk.vocabulary.about import MINED_SOURCE
from wsd_desk.vocabulary.build.builder import Builder
from wsd_desk.vocabulary.terms import term_of

MIN_CITATIONS = 2
"""One definition may be a slip of its author or of the miner."""

MIN_SHARE = 0.002  # of a short form's definitions; all of PubMed gives "CA" thousands of long forms


def add_short_forms(builder: Builder, mined: Iterable[tuple[str, str, int]]) -> None:
    """Take short forms with a long form and the number of citations that define them so."""
    schema = {"short": pl.String, "text": pl.String, "citations": pl.Int64}
    pairs = (
        pl.DataFrame(list(mined), schema, orient="row")
        .group_by("short", _key())
        .agg(pl.col("citations").sum(), pl.col("text").min())
        .filter(
            pl.col("citations") >= MIN_SHARE * pl.col("citations").sum().over("short"),
            pl.col("short").str.contains(r".\p{Lu}"),  # "Cat" or "max" would match ordinary words
        )
    )
    respelled = pairs.with_columns(text=pl.Series(map(term_of, pairs["text"]), dtype=pl.String))
    pairs = pl.concat([pairs, respelled.with_columns(_key())]).select("short", "key").unique()
    found = [rows.select("id", _key()).join(pairs, "key") for rows in builder.tables["names"]]
    names = sorted({row for rows in found for row in rows.select("id", "short").iter_rows()})
    builder.add_rows(names=[(concept, short, MINED_SOURCE, -1) for concept, short in names])


def _key() -> pl.Expr:
    """Strip a name of its case, punctuation, possessives and plural endings."""
    text = pl.col("text").str.to_lowercase().str.replace_all(r"['’]s\b", "")
    singular = text.str.replace_all(r"(\w{2})ies\b", "${1}y").str.replace_all(r"(\w{3})s\b", "${1}")
    return singular.str.replace_all(r"\W+", "").alias("key")
