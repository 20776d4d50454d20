class Heap:
    def __init__(self):
        self.items = []

    def push(self, item):
        items, at = self.items, len(self.items)
        items.append(item)
        while at and items[(at - 1) // 2] > items[at]:
            items[at], items[(at - 1) // 2] = items[(at - 1) // 2], items[at]
            at = (at - 1) // 2

    def pop(self):
        items, at = self.items, 0
        items[0], items[-1] = items[-1], items[0]
        least = items.pop()
        while (child := 2 * at + 1) < len(items):
            if child + 1 < len(items) and items[child + 1] < items[child]:
                child += 1
            if items[at] <= items[child]:
                break
            items[at], items[child] = items[child], items[at]
            at = child
        return least
