"""Building a background.

python -m benchmarks.background DATA build      data/medline with the default settings
python -m benchmarks.background DATA scale      once and ten times that, with few vectors trained
"""

import gzip
import os
import re
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import WSD_DESK, report, timed_command


def build(step: str, files: Path, *options: object) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["WSD_DESK_HOME"] = home
        timed_command(step, [*WSD_DESK, "background", "build", files, "--name", "timed", *options])
        size = sum(path.stat().st_size for path in Path(home, "backgrounds", "timed").iterdir())
        report(f"{step}: size", mib=size >> 20)


def scale(medline: Path) -> None:
    """The copies have PMIDs of their own, but no new words."""
    few_vectors = "--sample", 5000, "--epochs", 1
    build("1 × medline", medline, *few_vectors)
    with tempfile.TemporaryDirectory() as copies:
        for path in sorted(medline.glob("*.xml.gz")):
            xml = gzip.decompress(path.read_bytes())
            for copy in range(10):
                renumbered = re.sub(rb"(<PMID[^>]*>\d+)", rb"\g<1>%d" % copy, xml)
                Path(copies, f"{copy}-{path.name}").write_bytes(gzip.compress(renumbered, 1))
        build("10 × medline", Path(copies), *few_vectors)


if __name__ == "__main__":
    data, step = sys.argv[1:]
    scale(Path(data, "medline")) if step == "scale" else build("medline", Path(data, "medline"))
