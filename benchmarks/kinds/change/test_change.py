import pytest
from change import coins

CASES = [(0, 0), (1, 1), (4, 4), (5, 1), (9, 5), (10, 1), (24, 6), (25, 1), (41, 4), (99, 9)]


@pytest.mark.parametrize("amount, count", CASES)
def test_coins(amount, count):
    assert coins(amount) == count
