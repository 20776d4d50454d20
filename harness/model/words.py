"""Small turns of phrase that messages share."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def about_the_code(feedback: str) -> str:
    """Feedback that was written for the student, as it is told to anyone else."""
    return feedback.replace("Your code", "The code").replace("your code", "the code")


def brief(text: str, most: int = 120) -> str:
    """Both ends of a long text."""
    return text if len(text) <= most else f"{text[: most - 20]}…{text[-15:]}"
