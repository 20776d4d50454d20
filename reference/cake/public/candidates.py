"""Works out which of an answer's lists are offered as examples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from harness import Passage

from .layout import tidy
from .lists import Listed, Row, find_lists
from .opening import Faced, faced

MOST_LISTS = 200  # in one passage

_PLACES = re.compile(r"\b(?:ind(?:ex|ices|exes)|positions?|numbered|one of)(?: are)?\W{0,4}$")
_LINKING = re.compile(
    r"\b(?:thick\w*|(?:size|value|weight|piece|slice)[sd]?|cake|row"
    r"|left|remain\w*|ha(?:s|ve)|are|of|with|the)\b"
)
_EATEN = re.compile(
    r"\b(?:greedy|computer|human|picker) (?:takes|took|picks|picked|eats|ate|score[sd]):? \W?$"
)
_PLAY = re.compile(
    r"\b(?:order(?: of play)?|sequence of \w+|moves|picks|turns?|totals?|scores?|sums?|takes?|gets?"
    r"|eats?|took|got|go|goes|(?:greedy|best|optimal|play|human|computer) ?:)"
    r"(?: (?:are|is|the|pieces))?\W{0,4}$"
)
_GAVE_UP = re.compile(
    r"\b(?:could|can|did)(?: ?no|n['’]|['’])t (?:find|think)|\bno such|greedy (?:is )?always"
    r" (?:wins|optimal|best)"
)
_DENIED = re.compile(
    r"\b(?:ignore|wrong example"
    r"|(?:no|not an?|isn['’]t an?) (?:valid |good )?(?:counter-? ?)?example"
    r"|no difference|the same (?:total|score|result)|both (?:get|give)"
    r"|greedy (?:\w+ )?(?:is|was) (?:also |still )?(?:optimal|fine|ok|best|right|perfect)"
    r"|greedy (?:also |still )?(?:works|does (?:fine|well)))\b"
    r"(?! (?:on|for|with) (?:3|three)\b(?!,? ?\d))"
)
_TAKEN_UP = re.compile(r"\b(?:found|finds|(?:my|the) (?:final |real )?(?:answer|example) is)\b")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n\n|\n(?=\W{0,9}[a-z]+:)|\b(?:but|however|whereas)\b")


@dataclass(frozen=True)
class Example:
    passage: Passage
    listed: Row  # as the student wrote it
    faced: Faced
    later: tuple[Row, ...]  # stretches of it that the answer goes on to show
    denied: bool  # the student says that it is no example


def _is_stretch(part: Row, whole: Row) -> bool:
    """Whether `part` is `whole`, or neighbouring pieces of it, either way round."""
    if len(part) >= len(whole):
        return whole in (part, part[::-1])
    ring = "".join(f" {piece} " for piece in whole) * 2
    return any("".join(f" {piece} " for piece in run) in ring for run in (part, part[::-1]))


def _among(part: Row, whole: Row) -> bool:
    return not Counter(part) - Counter(whole)


def _counts_up(numbers: Row) -> bool:
    return all(b == a + 1 or b == 0 for a, b in pairwise(numbers))


def _numbers_the_pieces(text: str, listed: Listed, other: Listed) -> bool:
    """5 6 7 8 9 is a likely example too, so a count with no 0 must stand beside its pieces."""
    if not _counts_up(listed.numbers) or _among(other.numbers, listed.numbers):
        return False
    between = text[min(listed.end, other.end) : max(listed.start, other.start)]
    return 0 in listed.numbers or not re.search("[a-z]", _LINKING.sub("", between))


def _offered(text: str, lists: Sequence[Listed]) -> list[tuple[Listed, list[Listed]]]:
    """Leaves out lists that only number the pieces, or that play a game on an earlier list."""
    other = next((x for x in lists if len(x.numbers) > 3 and not _counts_up(x.numbers)), None)
    offered: list[tuple[Listed, list[Listed]]] = []
    for listed in lists:
        numbers, lead = listed.numbers, text[max(0, listed.start - 40) : listed.start]
        if len(lists) > 1 and _PLACES.search(lead):
            continue
        if other and _numbers_the_pieces(text, listed, other):
            continue
        if offered:
            main, later = offered[-1]
            if _is_stretch(numbers, main.numbers):
                later.append(listed)
                continue
            one_plate = len(numbers) <= len(main.numbers) // 2 + 1 and _among(numbers, main.numbers)
            if one_plate or _PLAY.search(lead):
                continue
        offered.append((listed, []))
    return offered


def _sentence(text: str, listed: Listed) -> str:
    before = _SENTENCE_END.split(text[max(0, listed.start - 150) : listed.start])[-1]
    after = _SENTENCE_END.split(text[listed.end : listed.end + 100])[0]
    return f"{_TAKEN_UP.split(before)[-1]} # {after}"


def find_examples(passage: Passage) -> list[Example]:
    text = tidy(passage.text)
    lists = list(islice(find_lists(text), MOST_LISTS))
    offered = _offered(text, lists)
    gave_up = bool(_GAVE_UP.search(text)) and not _TAKEN_UP.search(text)
    examples = []
    for at, (listed, later) in enumerate(offered):
        start = offered[at - 1][0].end if at else 0
        end = offered[at + 1][0].start if at + 1 < len(offered) else len(text)
        own = " " * start + text[start:end]  # blanked, so that offsets still hold
        sentence = _sentence(own, listed)
        position = faced(own, listed, later)
        if len(lists) == MOST_LISTS:
            position = replace(position, doubt="The answer has too many lists to read them all.")
        elif _EATEN.search(text[max(0, listed.start - 40) : listed.start]):
            position = replace(position, doubt="It may be a list of moves or scores, not a row.")
        elif at == 0 and len(listed.numbers) < 5 <= len(re.findall(r"\d+", text[: listed.start])):
            position = replace(position, doubt="It may be only a step on from the example.")
        denied = gave_up or bool(_DENIED.search(sentence))
        stretches = tuple(row.numbers for row in later)
        examples.append(Example(passage, listed.numbers, position, stretches, denied))
    return examples
