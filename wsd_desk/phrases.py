"""Small pieces of the sentences that the desk writes."""


def counted(number: int, noun: str) -> str:
    """`1 mention`, `1,200 mentions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def single_spaced(text: str) -> str:
    """Every run of white space, of any kind, as one space, and none at the ends."""
    return " ".join(text.split())


def printable(text: str) -> str:
    """One line with no control character, which could steer a terminal or break an SVG file."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
