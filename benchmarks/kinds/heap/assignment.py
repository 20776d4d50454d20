from harness import Assignment, CodePart, Methods


def scripts(rng, size):
    while True:
        pushes = [("push", rng.randrange(10 * size)) for _ in range(size)]
        yield pushes + [("pop",)] * rng.randint(size // 2, size + 1)


PART = CodePart("a", "A heap", Methods("heap.py", "Heap", scripts), 4)
ASSIGNMENT = Assignment("heap", "Heap", [PART])
