from harness import Assignment, Calls, CodePart, Methods, Program, Tests, WrittenPart

SCRIPTS = [[("add", 2), ("total",)], [("add", 2), ("add", 3), ("total",)]]

ASSIGNMENT = Assignment("week", "Week", [
    CodePart("a", "Doubling", Calls("double.py", "double", [(2,), (3,), (5,), (8,)]), correct=4),
    CodePart("b", "A tally", Methods("tally.py", "Tally", SCRIPTS), correct=4),
    CodePart("c", "Signs", Tests("sign.py", "test_sign.py"), correct=4),
    CodePart("d", "An echo", Program("echo.py", ["up\n", "Down\n"]), correct=4),
    WrittenPart("e", "Why", 2),
])
