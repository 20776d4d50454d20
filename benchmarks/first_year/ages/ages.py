def sort_age(lst):
    ordered = []
    for person in lst:
        ordered.insert(sum(age > person[1] for _, age in ordered), person)
    return ordered
