"""Small turns of phrase that messages share."""

from collections.abc import Mapping, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def about_the_code(feedback: str) -> str:
    """Feedback that was written for the student, as it is told to anyone else."""
    return feedback.replace("Your code", "The code").replace("your code", "the code")


def brief(text: str, most: int = 120) -> str:
    """Both ends of a long text."""
    return text if len(text) <= most else f"{text[: most - 20]}…{text[-15:]}"


def one_line(text: str) -> str:
    """For a sentence, where a line break would read as a space."""
    return " ⏎ ".join(text.splitlines())


def say_line(file: str, line: int, origins: Mapping[str, Sequence[str]]) -> str:
    """Where a line of code is, as the student knows it: in a file, or in a notebook's cell."""
    cells = origins.get(file, ())
    return (
        f"{cells[line - 1]} of the notebook" if 0 < line <= len(cells) else f"line {line} of {file}"
    )


def led_by(opening: str, sentence: str) -> str:
    """Such as "In f(3)" and "Your code slept.", as one sentence."""
    return f"{opening}, {sentence[0].lower()}{sentence[1:]}"


def first_few(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + ", …" * (len(names) > most)
