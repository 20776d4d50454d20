"""The fusc sequence. Change this file, and hand it in."""


def fusc(n: int) -> int:
    """Member number n, counting from 0."""
    raise NotImplementedError


def fusc_seq(count: int) -> list[int]:
    """A new list of the first `count` members."""
    raise NotImplementedError


if __name__ == "__main__":
    print(fusc_seq(50))
