from harness import Assignment, Calls, CodePart


def cases(rng, size):
    while True:
        numbers = sorted(rng.choices(range(-size, 2 * size + 1), k=size))
        yield rng.randint(-size - 9, 2 * size + 9), rng.choice([list, tuple])(numbers)


PART = CodePart("a", "Where x belongs", Calls("search.py", "search", cases), correct=4)
ASSIGNMENT = Assignment("search", "Sequential search", [PART])
