from harness import Assignment, Calls, CodePart

MONTHS, DAYS = ["May", "June", "July", "August"], ["1", "2", "10", "12", "21", "31"]
DATES = [(month, day) for month in MONTHS for day in DAYS]

def part(function, asked):
    def cases(rng, size):
        while True:
            yield rng.choice(asked), tuple(rng.sample(DATES, min(size, len(DATES))))
    return CodePart(function, function, Calls("birthdays.py", function, cases), correct=4)

ASSIGNMENT = Assignment("birthdays", "Unique days and months", [
    part("unique_day", DAYS), part("unique_month", MONTHS), part("contains_unique_day", MONTHS)])
