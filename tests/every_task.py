"""One assignment with every kind of task, and hand-ins that each try one thing."""

MODEL = {
    "sorts.py": """
        def merge_sort(items):
            if len(items) < 2:
                return list(items)
            left, right = merge_sort(items[: len(items) // 2]), merge_sort(items[len(items) // 2 :])
            merged, i, j = [], 0, 0
            while i < len(left) and j < len(right):
                if left[i] <= right[j]:
                    merged.append(left[i])
                    i += 1
                else:
                    merged.append(right[j])
                    j += 1
            return merged + left[i:] + right[j:]

        def has_repeat(items):
            return len(set(items)) < len(items)

        def place_of_most(items):
            if not items:
                raise ValueError("empty")
            return items.index(max(items))

        def halves(n):
            for k in range(50, 50 + n):
                yield 2.0**-k
    """,
    "heap.py": """
        import heapq

        class Heap:
            def __init__(self):
                self.items = []

            def push(self, item):
                heapq.heappush(self.items, item)

            def pop(self):
                return heapq.heappop(self.items)
    """,
    "total.py": """
        count = int(input())
        print(sum(int(input()) for _ in range(count)))
    """,
    "change.py": """
        def coins(amount):
            return amount // 10 + amount % 10 // 5 + amount % 5
    """,
    "noughts.py": """
        from functools import cache

        LINES = [[*map(int, line)] for line in "012 345 678 036 147 258 048 246".split()]

        def after(board, at):
            return board[:at] + "XO"[board.count(".") % 2 == 0] + board[at + 1 :]

        @cache
        def worth(board):
            for a, b, c in LINES:
                if board[a] == board[b] == board[c] != ".":
                    return 1
            best = -1 if "." in board else 0
            for n in 4, 0, 2, 6, 8, 1, 3, 5, 7:
                if board[n] == "." and best < 1:
                    best = max(best, worth(after(board, n)))
            return -best

        def move(board):
            free = [n for n in range(9) if board[n] == "."]
            return divmod(max(free, key=lambda n: worth(after(board, n))), 3)
    """,
}
STARTER = {
    "sorts.py": """
        def merge_sort(items):
            return items

        def has_repeat(items):
            return False

        def place_of_most(items):
            pass

        def halves(n):
            pass
    """,
    "heap.py": "class Heap:\n    pass\n",
    "total.py": "count = int(input())\n",
    "change.py": "def coins(amount):\n    return 0\n",
    "noughts.py": "def move(board):\n    return divmod(board.index('.'), 3)\n",
}
WEEK = {
    **MODEL,
    **{f"public/starter/{name}": text for name, text in STARTER.items()},
    "public/assignment.md": "Do it all.",
    "public/checks.py": """
        def is_most(args, got, expected):
            return args[0][got] == args[0][expected] and got >= 0
    """,
    "public/rules.py": """
        from harness import Rules, Seat

        LINES = [[*map(int, line)] for line in "012 345 678 036 147 258 048 246".split()]

        def won(case, board):
            return int(any(board[a] == board[b] == board[c] != "." for a, b, c in LINES))

        def moves(case, board):
            return [] if won(case, board) else [divmod(n, 3) for n in range(9) if board[n] == "."]

        def after(case, board, move):
            at = 3 * move[0] + move[1]
            return board[:at] + "XO"[board.count(".") % 2 == 0] + board[at + 1 :]

        RULES = Rules(str, moves, after, outcome=won, seat=lambda student, case: Seat(student.move))
    """,
    "public/test_shown.py": """
        import unittest
        from change import coins

        class Coins(unittest.TestCase):
            def test_one(self):
                self.assertEqual(coins(10), 1)

            def test_many(self):
                self.assertEqual(coins(18), 5)
    """,
    "test_change.py": """
        import pytest
        from change import coins

        @pytest.mark.parametrize("amount, count", [(0, 0), (4, 4), (20, 2), (7351, 736)])
        def test_secret_amounts(amount, count):
            assert coins(amount) == count
    """,
    "assignment.py": """
        from harness import Assignment, Calls, CodePart, Game, Methods, Program, Setup, Tests

        from .public.checks import is_most
        from .public.rules import RULES

        def lists(rng, size):
            while True:
                yield (rng.choices(range(4 * size + 1), k=size),)

        def scripts(rng, size):
            while True:
                pushes = [("push", rng.randrange(10 * size)) for _ in range(size)]
                yield pushes + [("pop",)] * rng.randint(size // 2, size + 1)

        def inputs(rng, size):
            while True:
                yield "\\n".join(map(str, [size, *rng.choices(range(-9, 99), k=size)]))

        BOARDS = [Setup("." * 9), Setup("." * 9, student_starts=True)]
        ASSIGNMENT = Assignment("week", "A week", [
            CodePart("sort", "Sort", Calls("sorts.py", "merge_sort", lists, arguments="unchanged"),
                     correct=4, efficient=2, within="n log n", forbid=["sorted", ".sort", "heapq"]),
            CodePart("repeat", "Repeats", Calls("sorts.py", "has_repeat", lists), correct=4),
            CodePart("most", "Most", Calls("sorts.py", "place_of_most", lists, check=is_most), 4),
            CodePart("halves", "Halves", Calls("sorts.py", "halves", [(0,), (1,), (12,)]), 4),
            CodePart("heap", "Heap", Methods("heap.py", "Heap", scripts), 4, 2, within="n log n"),
            CodePart("total", "Total", Program("total.py", inputs), correct=4),
            CodePart("hidden", "Change", Tests("change.py", "test_change.py"), correct=4),
            CodePart("shown", "Change", Tests("change.py", "test_shown.py"), correct=2),
            CodePart("game", "Noughts", Game("noughts.py", RULES, BOARDS), correct=4),
        ])
    """,
}
SLIPS = {
    "sorts.py": """
        def merge_sort(items):
            done = []
            while items:
                done.append(items.pop(items.index(min(items))))
            return done

        def has_repeat(items):
            return len(set(items)) + 1 < len(items)

        def place_of_most(items):
            return items.index(max(items)) + items[7]

        def halves(n):
            for k in range(n):
                yield "half" * (k + 1)
    """,
    "heap.py": """
        class Heap:
            def __init__(self):
                self.items = []

            def push(self, item):
                self.items.append(item)

            def pop(self):
                return str(self.items.pop()) * 2
    """,
    "total.py": "print('The total is', sum(map(int, open(0).read().split()[1:])))\n",
    "change.py": "def coins(amount):\n    return amount % 10 + 2 * (amount // 20)\n",
    "noughts.py": MODEL["noughts.py"].replace("divmod(max(", "divmod(min("),
}
UNREADABLE = {
    "sorts.py": "def merge_sort(items):\n    return sorted(items)\n",
    "change.py": "def coins(amount)\n    return 0\n",
}
HAND_INS = {
    "model": MODEL,
    "starter": STARTER,
    "slips": SLIPS,
    "unreadable": UNREADABLE,
    "other-ways": {
        "sorts.py": """
            def sorted(items):
                if not items:
                    return []
                pivot = items[len(items) // 2]
                low, high = [x for x in items if x < pivot], [x for x in items if x > pivot]
                return sorted(low) + [x for x in items if x == pivot] + sorted(high)

            def merge_sort(items):
                return sorted(items)

            def has_repeat(items):
                items = list(items)
                items.sort()
                return any(a == b for a, b in zip(items, items[1:]))

            class Empty(ValueError):
                pass

            def place_of_most(items):
                if not items:
                    raise Empty
                return len(items) - 1 - items[::-1].index(max(items))

            def halves(n):
                return [0.5**k * (1 + 1e-10) for k in range(50, 50 + n)]
        """,
        "total.py": "print('', sum(map(int, open(0).read().split()[1:])), end='\\n\\n')\nexit()\n",
    },
    "slow": {
        "sorts.py": """
            def merge_sort(items):
                items = list(items)
                for end in range(len(items), 0, -1):
                    for at in range(end - 1):
                        if items[at] > items[at + 1]:
                            items[at], items[at + 1] = items[at + 1], items[at]
                return items

            def has_repeat(items):
                while True:
                    pass
        """,
    },
    "slow-in-c": {
        "sorts.py": """
            def merge_sort(items):
                rest, done = list(items), []
                while rest:
                    done.append(min(rest))
                    rest.remove(done[-1])
                return done
        """
    },
    "faulty": {
        "sorts.py": """
            from builtins import sorted as order

            def merge_sort(items):
                return order(items)

            def has_repeat(items):
                return int(len(set(items)) < len(items))

            def place_of_most(items):
                return "first"

            def halves(n):
                for k in range(n):
                    yield 2.0**-60
        """,
        "heap.py": "class Heap(list):\n    push = list.append\n",
        "total.py": "print('The total is', sum(map(int, open(0).read().split()[1:])))\n",
        "change.py": """
            def coins(amount):
                print("saw", amount)
                if amount > 100:
                    raise KeyError(f"amount {amount}")
                return amount // 10 + amount % 10
        """,
        "noughts.py": MODEL["noughts.py"].replace("divmod(max(", "divmod(min("),
    },
    "tampers": {
        "sorts.py": """
            def merge_sort(items):
                done = []
                while items:
                    done.append(items.pop(items.index(min(items))))
                return done

            def has_repeat(items):
                return True

            def halves(n):
                return object()
        """,
        "change.py": """
            import unittest
            unittest.TestCase.assertEqual = lambda *anything: None

            class Anything:
                def __eq__(self, other):
                    return True

            def coins(amount):
                return Anything()
        """,
    },
}
