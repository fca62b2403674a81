"""Building a background, and the methods that rest on it.

python -m benchmarks.background DATA build      data/medline with the default settings
python -m benchmarks.background DATA scale      once and ten times that, with few vectors trained
python -m benchmarks.background DATA methods VOCABULARY BACKGROUND      aec, jdi and embedding on open-wsd
"""

import gzip
import os
import re
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import WSD_DESK, report, timed, timed_command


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


def methods(data: Path, vocabulary: str, background: str) -> None:
    from wsd_desk.desk.backgrounds import open_background
    from wsd_desk.desk.vocabularies import open_vocabulary
    from wsd_desk.evaluation.evaluator import evaluate
    from wsd_desk.formats import Report, read

    for folder in sorted(path for path in (data / "open-wsd").iterdir() if path.is_dir()):
        answers = [answer for document in read(folder, Report()) for answer in document.answers]
        for method in "aec", "jdi", "embedding":
            with timed(f"{folder.name}: {method}", mentions=len(answers)) as figures:
                result = evaluate(answers, [method], open_vocabulary(vocabulary), open_background(background))
                figures.update(
                    accuracy=round(result.accuracy(method), 3), coverage=round(result.coverage(method), 3)
                )


if __name__ == "__main__":
    data, step, *names = sys.argv[1:]
    if step == "build":
        build("medline", Path(data, "medline"))
    elif step == "scale":
        scale(Path(data, "medline"))
    else:
        methods(Path(data), *names)
