def unique_day(day, possible_birthdays):
    return


def unique_month(month, possible_birthdays):
    return


def contains_unique_day(month, possible_birthdays):
    return
