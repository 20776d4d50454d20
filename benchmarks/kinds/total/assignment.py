from harness import Assignment, CodePart, Program


def inputs(rng, size):
    while True:
        yield "\n".join(map(str, [size, *rng.choices(range(-9, 99), k=size)]))


PART = CodePart("a", "A total", Program("total.py", inputs), 4)
ASSIGNMENT = Assignment("total", "Total", [PART])
