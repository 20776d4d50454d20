from sign import sign


def test_positive():
    assert sign(4) == 1


def test_zero():
    assert sign(0) == 0
