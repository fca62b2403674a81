"""Prepare the starter vocabulary's terms for the starter background, in resources/profiles.

    python -m scripts.prepare_starter

Run it after rebuilding either of the two, after a change to usage.tsv, and after raising the profiles' version
or that of the rules for terms. It reads nothing but the resources, which hold no citation.
"""

from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.preparing import commonest, prepare
from wsd_desk.methods.fused.stored import PREPARED, pair_key
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.paths import RESOURCES

SENSES = 1000
"""Each takes 3 kB. Making the profiles of the rarer terms costs a corpus about a tenth of a second, once."""


def main() -> None:
    knowledge = Knowledge(open_vocabulary(), open_background())
    names = commonest(knowledge, SENSES)
    name = pair_key(knowledge.vocabulary.info, knowledge.background.info)
    with atomic_write(RESOURCES / PREPARED, overwrite=True) as folder:
        folder.mkdir()
        prepare(knowledge, names, folder / name, uncompressed=0)
    print(f"{len(names):,} terms, {(RESOURCES / PREPARED / name).stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
