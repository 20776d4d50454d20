from harness import Assignment, CodePart, Calls


def lists(rng, size):
    while True:
        yield (rng.choices(range(4 * size + 1), k=size),)


PART = CodePart("a", "Sort", Calls("sorts.py", "merge_sort", lists), 4, 2, "n log n")
ASSIGNMENT = Assignment("sorts", "Sorts", [PART])
