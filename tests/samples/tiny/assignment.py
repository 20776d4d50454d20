"""An assignment that takes no time to mark, with three written parts and two causes."""

from harness import Assignment, Calls, Cause, CodePart, WrittenPart


def constant(evidence):
    if all(call.got.value == 0 for call in evidence.decisions):
        return Cause("constant", "It always gives 0", "Every answer was 0.", "Use n.")


def wrong_sign(evidence):
    if all(call.got.value == -call.expected.value for call in evidence.decisions):
        return Cause("wrong-sign", "It has the wrong sign", "Each answer was negated.", "Add.")


TASK = Calls("double.py", "double", [(n,) for n in range(1, 9)], diagnosers=[constant, wrong_sign])
SHARES = {"constant": 0, "wrong-sign": 0.5}
ASSIGNMENT = Assignment("tiny", "Doubling", [
    WrittenPart("a", "An example", 2),
    CodePart("b", "Double a number", TASK, 6, causes=SHARES, mends=(0.5, 0.25)),
    WrittenPart("c", "Running time", 1),
    WrittenPart("d", "Halving", 1),
])
