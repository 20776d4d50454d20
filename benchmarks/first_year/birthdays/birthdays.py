def unique_day(day, birthdays):
    return sum(each == day for _, each in birthdays) == 1


def unique_month(month, birthdays):
    return sum(each == month for each, _ in birthdays) == 1


def contains_unique_day(month, birthdays):
    return any(unique_day(day, birthdays) for each, day in birthdays if each == month)
