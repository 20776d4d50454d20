"""Compares people's names as different systems spell them."""

import re
import unicodedata

MOST_WORDS = 12
# These have no accent that Unicode can take off.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def folded(text: str) -> str:
    """Without capitals or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN_LETTERS)
    return "".join(letter for letter in letters if unicodedata.category(letter)[0] != "M")


def words(text: str) -> list[str]:
    """Runs of letters and digits, without capitals or accents."""
    return re.findall(r"[^\W_]+", folded(text))


def spellings(name: str) -> set[str]:
    """The name run together, starting from each of its words, since either name may be first."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(min(len(parts), MOST_WORDS))}


def lossy_spellings(name: str) -> set[str]:
    """The spellings once a spreadsheet has put ? for each letter that it could not save."""
    saved = unicodedata.normalize("NFC", name).encode("cp1252", "replace").decode("cp1252")
    # A name that is all ? could be anyone's.
    return spellings(saved.replace("?", "0")) if words(saved) else set()


def agree(one: str, other: str) -> bool:
    """Whether two names that came with the same id can be one person's."""
    ours, theirs = set(words(one)), set(words(other))
    if ours and theirs and (ours <= theirs or theirs <= ours or spellings(one) & spellings(other)):
        return True
    # A spreadsheet that saves in another encoding garbles only the letters outside ASCII.
    both = one + other
    if both.isascii() and "?" not in both:
        return False
    return _ascii(one) == _ascii(other) and bool(_ascii(one) or "?" in both)


def _ascii(name: str) -> list[str]:
    letters = unicodedata.normalize("NFC", name).encode("ascii", "ignore").decode()
    return sorted(filter(str.isalnum, letters.lower()))
