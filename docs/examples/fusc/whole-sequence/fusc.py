def fusc(n):
    return fusc_seq(n + 1)[n]


def fusc_seq(count):
    members = [0, 1]
    while len(members) < count:
        k = len(members) // 2
        members.append(members[k])
        members.append(members[k] + members[k + 1])
    return members[:count]
