"""Takes students' names, numbers and email addresses out of text, and leaves their work whole.

Many names are ordinary words too. So a word of a name is blanked only where it is used as a name:
with a capital, beside the rest of the name, in a signature or in a file's name.
"""

import builtins
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations

from harness.marking.names import folded
from harness.model.assignment import Assignment
from harness.model.records import Record

BLANK = "▒▒▒"

# Repeats are bounded, so that the time taken stays linear in the length of a student's text.
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-z]{2,}\b")
_FILE_NAME = re.compile(
    r"(?<![\w-])[\w/-]{1,200}(?: \(\d\))?"
    r"\.(?:py|ipynb|txt|md|pdf|docx?|odt|rtf|html?|tex|zip|rar|7z|tar|png|jpe?g|heic)\b",
    re.IGNORECASE,
)
_LABELLED_NUMBER = re.compile(
    r"(?i)(\b(?:student|matric\w{0,9}|candidate|[szu]?id)[ _]?(?:id|number|no|nr)?[ .:#=*\"']{0,6})"
    r"[a-z]{0,3}\d{4}[\d-]{0,9}[a-z]?\b"
)
_LETTERED_NUMBER = re.compile(r"(?<![^\W_])[A-Za-z]{1,3}\d{6,10}[A-Za-z]?(?![^\W_])")
_LONG_NUMBER = re.compile(r"(?<![\d.])\d{6,10}(?!\.?\d)")  # a student's, if it is in a signature
_SIGNED = re.compile(
    r"(?i)\b(?:name|authors?|student)\*{0,2} ?:|__author__|(?:written|submitted) by"
)
_SIGNATURE_WORDS = frozenset({"by", "from", "and", "regards", "thanks", "id"})
_CODE_SIGNS = re.compile(r"^\s+\w|[=\[\]+]|\w\(")
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+")  # "MaxBest" is two words
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+")  # Thai and East Asian scripts
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_MOST_WORDS = 8  # of one name, since every pair of them is kept


def vocabulary(assignment: Assignment) -> frozenset[str]:
    """The words that any answer may use: those of Python, the assignment and the model answer."""
    paths = [assignment.public / "assignment.md", *assignment.folder.glob("*.md")]
    paths += [*assignment.starter.glob("*.py"), *(assignment.folder / f for f in assignment.files)]
    texts = [path.read_text("utf-8", "replace") for path in paths if path.is_file()]
    words = _WORD.findall(" ".join([*texts, *dir(builtins)]))
    return frozenset(word for word in words if word.islower())


class Mask:
    """Called with a text, gives it back with these students' names blanked."""

    def __init__(self, records: Iterable[Record], ordinary: frozenset[str]) -> None:
        self._ordinary = ordinary
        self._words: set[str] = set()  # of the names
        self._never_words: set[str] = set()  # spellings that can only be a name, as "jgarcia"
        exact: set[str] = set()
        for record in records:
            name = unicodedata.normalize("NFC", record.name)
            words = [word for word in _WORD.findall(name) if len(word) > 1][:_MOST_WORDS]
            self._words.update(map(folded, words))
            self._never_words.update(_unmistakable(words))
            exact.update(map(re.escape, _UNSPACED.findall(name)))
            if re.fullmatch(r"[^\W\d_]+", record.id):
                # A short id may be a word too, as "will" is. A longer one is a user name.
                (self._never_words if len(record.id) > 4 else self._words).add(folded(record.id))
            elif not re.fullmatch(r"\d{1,3}", record.id):  # which would blank answers
                ids = [record.id, *re.findall(r"\d{5,}", record.id)]
                exact.update(rf"(?<![^\W_]){re.escape(id)}(?![^\W_])" for id in ids)
        self._words |= self._never_words & ordinary
        self._never_words -= ordinary
        self._exact = re.compile("|".join(sorted(exact, key=len, reverse=True)) or "(?!)", re.I)

    def __call__(self, text: str) -> str:
        text = _EMAIL.sub(BLANK, unicodedata.normalize("NFC", text))
        text = _LABELLED_NUMBER.sub(rf"\1{BLANK}", self._exact.sub(BLANK, text))
        text = _LETTERED_NUMBER.sub(BLANK, text)
        text = _FILE_NAME.sub(lambda found: self.everywhere(found[0]), text)
        return "\n".join(map(self._line, text.split("\n")))

    def everywhere(self, text: str) -> str:
        """For a signature or a file's name, where no word of a name can be part of the work."""
        text = self._exact.sub(BLANK, text)
        text = _WORD.sub(lambda word: BLANK if self._is_name(word[0]) else word[0], text)
        return _LONG_NUMBER.sub(BLANK, text)

    def _is_name(self, word: str) -> bool:
        return folded(word) in self._words or folded(word) in self._never_words

    def _line(self, line: str) -> str:
        words = list(_WORD.finditer(line))
        names = [word for word in words if self._is_name(word[0])]
        others = {folded(word[0]) for word in words if len(word[0]) > 1} - _SIGNATURE_WORDS
        alone = not _CODE_SIGNS.search(line) and all(map(self._is_name, others))
        signature = alone and (names or BLANK in line or line.startswith("#"))
        if signature or _SIGNED.search(line):
            return self.everywhere(line)
        hidden = {word.start() for word in names if self._used_as_name(word)}
        for first, second in pairwise(names):
            if self._full_name(first, second):
                hidden |= {first.start(), second.start()}
        if not hidden:
            return line
        line = _WORD.sub(lambda word: BLANK if word.start() in hidden else word[0], line)
        return _LONG_NUMBER.sub(BLANK, line)

    def _used_as_name(self, word: re.Match[str]) -> bool:
        if folded(word[0]) in self._never_words:
            return True
        if word[0].islower():
            return False
        if folded(word[0]) not in self._ordinary:
            return True
        # An ordinary word also has a capital at the start of a sentence, and in a class's name.
        before = word.string[max(0, word.start() - 7) : word.start()]
        called = word.string.startswith("(", word.end())
        in_sentence = re.search(r"(?:[a-z],?|\bI) $", before) and not before.endswith("class ")
        return bool(in_sentence) and word[0].istitle() and not called

    def _full_name(self, first: re.Match[str], second: re.Match[str]) -> bool:
        between = first.string[first.end() : second.start()]
        pair = {folded(first[0]), folded(second[0])}
        variable = (first[0] + second[0]).islower() and pair <= self._ordinary  # as max_best
        joined = between in ("", " ", "_", "-", ".") or (between == ", " and first[0].istitle())
        return joined and len(pair) == 2 and not variable


def _unmistakable(words: list[str]) -> Iterator[str]:
    for word in words:
        if not word.isascii() and len(word) > 3:  # shorter ones, as "Lê", are variables' names
            yield folded(word)
            yield folded(word.casefold().translate(_SPELT_OUT))
    for first, second in permutations(map(folded, words), 2):
        yield first + second
        if len(second) > 4:  # an initial and a short name is often a word, as "along"
            yield first[0] + second
