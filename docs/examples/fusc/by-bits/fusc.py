def fusc(n):
    this, following = 0, 1
    for bit in bin(n)[2:]:
        if bit == "1":
            this += following
        else:
            following += this
    return this


members = [0, 1]


def fusc_seq(count):
    while len(members) < count:
        k = len(members) // 2
        members.append(members[k])
        members.append(members[k] + members[k + 1])
    return members[:count]
