"""The log keeps the names under which curators worked. Their present names are put in as it is read."""

from collections.abc import Mapping

from wsd_desk.project.answers import curator_key


def present_names(spellings: Mapping[str, str], renamed: Mapping[str, str]) -> dict[str, str]:
    """Follow each key through its renamings to a name. The keys stay in the order in which they became known."""
    names = dict(spellings)
    for key in (*spellings, *renamed, *map(curator_key, renamed.values())):
        passed, at = [], key
        while at in renamed and at not in passed:
            passed.append(at)
            at = curator_key(renamed[at])
        if at in passed:  # a new spelling, or two files that renamed in opposite ways
            names[key] = min(renamed[each] for each in passed[passed.index(at) :])
        else:
            names[key] = spellings.get(at) or min(n for n in renamed.values() if curator_key(n) == at)
    return names
