"""Keeps students' text from steering the terminal."""


def plain(text: str) -> str:
    """`text` on one line, with control and direction characters spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
