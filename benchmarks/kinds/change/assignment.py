from harness import Assignment, CodePart, Tests


PART = CodePart("a", "Change", Tests("change.py", "test_change.py"), 4)
ASSIGNMENT = Assignment("change", "Change", [PART])
