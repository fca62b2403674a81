"""Prepare the starter vocabulary's terms for the starter background, in resources/profiles.

    python -m scripts.prepare_starter

Run it after rebuilding either of the two, after a change to usage.tsv, and after raising the profiles' version.
"""

from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.core.prepared import MAX_SENSES
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.preparing import commonest, prepare
from wsd_desk.methods.fused.stored import PREPARED, pair_key
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.paths import RESOURCES


def main() -> None:
    knowledge = Knowledge(open_vocabulary(), open_background())
    names, name = (
        commonest(knowledge, MAX_SENSES),
        pair_key(knowledge.vocabulary.info, knowledge.background.info),
    )
    with atomic_write(RESOURCES / PREPARED, overwrite=True) as folder:
        folder.mkdir()
        prepare(knowledge, names, folder / name)
    print(f"{len(names):,} terms, {(RESOURCES / PREPARED / name).stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
