"""Takes a class's names, numbers and email addresses out of text, and leaves the work whole.

All text gets the same mask, so a blank does not say whose work it is in. Many names are ordinary
words too. Such a word is blanked only where it is used as a name: with a capital, beside the rest
of the name, in a signature or in a file's name.
"""

import builtins
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise, permutations
from pathlib import PurePosixPath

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
# A line with one of these speaks of people, however it spells them.
_ABOUT_PEOPLE = re.compile(
    r"(?i)\b(?:name|authors?|student|partners?|collaborators?|team|group)\*{0,2} ?:|__author__"
    r"|\b(?:written|submitted) by\b|\bhelp from\b|\bhelped(?: by)?\b|\bthanks to\b|\band I\b"
    r"|\b(?:worked|discussed|collaborated|paired|talked|together) (?:\w{1,12} ){0,3}?with\b"
)
_LIST_SIGNS = re.compile(r"(\band\b|[,;&.!:\"'“”])")
_SIGNATURE_WORDS = frozenset({"by", "from", "and", "regards", "thanks", "id"})
_CODE_SIGNS = re.compile(r"^\s+\w|[=\[\]+]|\w\(")
_TOKEN = re.compile(r"[^\W_]+")
_WORD = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_A-Z])|[^\W\d_]+")  # "MaxBest" is two words
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]+")  # Thai and East Asian scripts
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_KIT_FILES = ("answers.md", "assignment.md", "check.py")
_MOST_WORDS = 8  # of one name, since every pair of them is kept
# Uses in the dictionary's sample, where "slow" has 100,000, "john" 7,000 and "garcia" 500.
_COMMON, _RARE = 20_000, 1_000


@cache
def _english() -> dict[str, int]:
    """How often each word is used. It holds many names too."""
    from spellchecker import SpellChecker

    return dict(SpellChecker().word_frequency.dictionary)


def _vocabulary(assignment: Assignment) -> set[str]:
    """Words that any answer may use: common ones, Python's, the assignment's and the model's."""
    paths = [assignment.public / "assignment.md", *assignment.folder.glob("*.md")]
    paths += [*assignment.starter.glob("*.py"), *(assignment.folder / f for f in assignment.files)]
    texts = [f"{p.name} {p.read_text('utf-8', 'replace')}" for p in paths if p.is_file()]
    words = {word for word in _WORD.findall(" ".join([*texts, *dir(builtins)])) if word.islower()}
    return words | {word for word, uses in _english().items() if uses > _COMMON}


class Mask:
    """Called with a student's or a tutor's text, gives it back with every name blanked."""

    def __init__(self, records: Iterable[Record], assignment: Assignment) -> None:
        self._ordinary = _vocabulary(assignment)
        self._our_files = {*assignment.files, *assignment.starter_files, *_KIT_FILES}
        self._words: set[str] = set()  # of the names
        self._plain_ids: set[str] = set()  # words of ids that are no one's name, as "greedy"
        self._pairs: set[tuple[str, str]] = set()  # two words of one name
        self._never_words: set[str] = set()  # spellings that can only be a name, as "jgarcia"
        self._numbers: set[str] = set()  # ids with a digit
        unspaced: set[str] = set()
        for record in records:
            for name in {record.name, record.id}:
                self._learn(unicodedata.normalize("NFC", name))
                unspaced.update(_UNSPACED.findall(name))
        self._unspaced = re.compile("|".join(sorted(unspaced, key=len, reverse=True)) or "(?!)")

    def _learn(self, name: str) -> None:
        tokens = _TOKEN.findall(name)
        self._numbers.update(t.casefold() for t in tokens if re.search(r"\d", t))
        self._numbers.update(re.findall(r"\d{5,}", name))
        words = [w for t in tokens if t.isalpha() for w in _WORD.findall(t) if len(w) > 1]
        words = words[:_MOST_WORDS]
        if all(word in self._ordinary for word in words):
            self._plain_ids.update(words)
            return
        self._words.update(map(folded, words))
        self._pairs.update(permutations(map(folded, words), 2))
        # An id in lower case may be any word. A rare one in a person's name is just that name.
        most = 0 if name.islower() else _RARE
        spellings = set(_unmistakable(words)) - self._ordinary
        self._never_words.update(word for word in spellings if _english().get(word, 0) <= most)

    def __call__(self, text: str) -> str:
        return "\n".join(map(self._line, self._without_ids(text).split("\n")))

    def ours(self, text: str) -> str:
        """For the marker's own words, which are never signed but may quote the student's."""
        return self._in_prose(self._without_ids(text), _english().__contains__)

    def is_ours(self, file: str) -> bool:
        """Whether the assignment gave the file its name."""
        return file in self._our_files

    def _without_ids(self, text: str) -> str:
        text = _EMAIL.sub(BLANK, unicodedata.normalize("NFC", text))
        text = _LABELLED_NUMBER.sub(rf"\1{BLANK}", self._unspaced.sub(BLANK, text))
        # A short number may be an answer, and a short id a variable, as "s1" is.
        text = self._blank_numbers(_LETTERED_NUMBER.sub(BLANK, text), shortest=4, digits=5)
        return _FILE_NAME.sub(lambda found: self._file_name(found[0]), text)

    def _blank_numbers(self, text: str, shortest: int, digits: int) -> str:
        def blanked(token: re.Match[str]) -> str:
            long_enough = len(token[0]) >= (digits if token[0].isdigit() else shortest)
            return BLANK if long_enough and token[0].casefold() in self._numbers else token[0]

        return _TOKEN.sub(blanked, text)

    def _file_name(self, path: str) -> str:
        name = PurePosixPath(path).name
        ours = name if self.is_ours(name) else ""
        return self._everywhere(path.removesuffix(ours)) + ours

    def _everywhere(self, text: str) -> str:
        """For a signature or a file's name, where no word of a name can be part of the work."""
        text = self._blank_numbers(text, shortest=2, digits=4)
        text = _WORD.sub(lambda word: BLANK if self._is_name(word[0]) else word[0], text)
        return _LONG_NUMBER.sub(BLANK, text)

    def _is_name(self, word: str) -> bool:
        return folded(word) in self._words or folded(word) in self._never_words

    def _line(self, line: str) -> str:
        words = {folded(word) for word in _WORD.findall(line) if len(word) > 1} - _SIGNATURE_WORDS
        if not _CODE_SIGNS.search(line) and all(map(self._is_name, words)):
            signed = len(words) > 1 or not words <= self._ordinary or not line.islower()
            if (words and signed) or BLANK in line or (line.startswith("#") and not words):
                return self._everywhere(line)
        if found := _ABOUT_PEOPLE.search(line):
            listed = "".join(map(self._person, _LIST_SIGNS.split(line[found.end() :])))
            line = _WORD.sub(self._likely_person, line[: found.end()] + listed)
        return self._in_prose(line, self._ordinary.__contains__)

    def _person(self, item: str) -> str:
        """Blanks an item of a list of people, if it is all one name or id."""
        words = [folded(token) for token in _TOKEN.findall(item)]
        known = (w in self._plain_ids or w in self._numbers or self._is_name(w) for w in words)
        return _TOKEN.sub(BLANK, item) if all(known) else item

    def _likely_person(self, word: re.Match[str]) -> str:
        return BLANK if self._is_name(word[0]) and word[0] not in self._ordinary else word[0]

    def _in_prose(self, line: str, is_ordinary: Callable[[str], bool]) -> str:
        names = [word for word in _WORD.finditer(line) if self._is_name(word[0])]
        hidden = {word.start() for word in names if self._used_as_name(word, is_ordinary)}
        for first, second in pairwise(names):
            if self._full_name(first, second):
                hidden |= {first.start(), second.start()}
        if not hidden:
            return line
        line = _WORD.sub(lambda word: BLANK if word.start() in hidden else word[0], line)
        return _LONG_NUMBER.sub(BLANK, line)

    def _used_as_name(self, word: re.Match[str], is_ordinary: Callable[[str], bool]) -> bool:
        if folded(word[0]) in self._never_words:
            return True
        if word[0].islower():
            return False
        if not is_ordinary(folded(word[0])):
            return True
        # An ordinary word also has a capital at the start of a sentence, and in a class's name.
        before = word.string[max(0, word.start() - 7) : word.start()]
        called = word.string.startswith("(", word.end())
        in_sentence = re.search(r"(?:[a-z],?|\bI) $", before) and not before.endswith("class ")
        return bool(in_sentence) and word[0].istitle() and not called

    def _full_name(self, first: re.Match[str], second: re.Match[str]) -> bool:
        between = first.string[first.end() : second.start()]
        pair = folded(first[0]), folded(second[0])
        variable = (first[0] + second[0]).islower() and {*pair} <= self._ordinary  # as max_best
        joined = between in ("", " ", "_", "-", ".") or (between == ", " and first[0].istitle())
        return joined and pair in self._pairs and not variable


def _unmistakable(words: list[str]) -> Iterator[str]:
    """Spellings of a name that are blanked anywhere, unless the dictionary has them."""
    for word in words:
        if len(word) > 3:  # shorter ones, as "Lê", are variables' names
            yield folded(word)
            yield folded(word.casefold().translate(_SPELT_OUT))
    for first, second in permutations(map(folded, words), 2):
        yield first + second
        if len(second) > 4:
            yield first[0] + second
