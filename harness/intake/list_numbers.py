"""Spells out the numbers of automatic lists, which web pages and documents leave to the viewer."""

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def list_number(count: int, kind: str) -> str:
    """How an automatic list shows `count`. `kind` is its first item: 1, a, A, i or I."""
    if kind in ("a", "A") and 1 <= count <= 26:
        return chr(ord(kind) + count - 1)
    if kind in ("i", "I") and 1 <= count <= len(_ROMAN):
        return _ROMAN[count - 1] if kind == "i" else _ROMAN[count - 1].upper()
    return str(count)
