from harness import Assignment, Calls, CodePart


def cases(rng, size):
    while True:
        yield ([(rng.choice("MF"), age) for age in rng.sample(range(1, size + 90), size)],)


TASK = Calls("ages.py", "sort_age", cases)
PART = CodePart("a", "Oldest first", TASK, correct=4, forbid=["sorted", ".sort"])
ASSIGNMENT = Assignment("ages", "Sorting tuples", [PART])
