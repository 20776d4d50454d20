def coins(amount):
    count = 0
    for coin in (25, 10, 5, 1):
        while amount >= coin:
            amount -= coin
            count += 1
    return count
