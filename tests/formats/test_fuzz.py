"""A damaged file gives sound documents or a `DeskError`, and nothing else."""

import random
import re
from contextlib import suppress

import pytest

from tests.formats.samples import CITATIONS, CORPORA, read_content
from wsd_desk.errors import DeskError
from wsd_desk.formats.spans import fits

SAMPLES = CITATIONS | CORPORA
SPLINTERS = [
    "",
    "-1",
    "9" * 5000,
    "1e999",
    "null",
    "[[1,2],[3]]",
    "{}",
    '"\\ud800"',
    "\t",
    "\n\n",
    "|",
    '"',
    "²",
    "\0",
]


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(tmp_path, name):
    draw, sample, read = random.Random(name), SAMPLES[name], 0
    values = list(re.finditer(r'\d+|"[^"]*"|\[[^][]*\]|(?<=>)[^<]+|.+\n', sample))
    values += re.finditer(r"\w+", sample)
    for value in draw.choices(values, k=80):
        with suppress(DeskError):
            damaged = sample[: value.start()] + draw.choice(SPLINTERS) + sample[value.end() :]
            for annotated in read_content(tmp_path, damaged)[0]:
                text, read = annotated.document.text, read + 1
                assert text and annotated.document.title_end <= len(text)
                assert all(fits(text, answer.mention.spans, None) for answer in annotated.answers)
    assert read
