"""The judges of parts (a) and (d), as the students' kit has them."""

import re
from fractions import Fraction

from harness import Answer, Findings, Passage, Writing, missing, quoted, same_words, unread_note

from .example import judge_with
from .lists import Row
from .verify import Totals

_COMPUTER_STARTS = re.compile(
    r"\b(?:computer|ai|picker|program|machine|we|it)\b[^.\n]{0,25}"
    r"\b(?:start(?:s|ed|ing)?\b(?! (?:at|from|with|by))|begins|opens"
    r"|(?:go|goes|went|mov\w+|plays?|is) first|first (?:move|turn))"
    r"|\b(?:every|each|all)\b[^.\n]{0,30}\b(?:first|opening|starting)",
    re.I,
)
_EVERY_OPENING = re.compile(
    r"\b(?:try|tries|trying|consider\w*|evaluat\w+|check\w*|loop\w*)\b[^.]{0,25}\b(?:every|each|all)\b"
    r"[^.]{0,30}\b(?:piece|slice|opening|first|start)"
    r".{0,200}\b(?:best|maxim\w+|(?:highest|largest) (?:total|guarantee))",
    re.I | re.S,
)
# There are too many ways to reject a method to list them. So a mark is suggested only for a text
# that keeps to these words, none of which can reject it or name another.
_METHOD_WORDS = frozenset(
    """
    a add adds after algorithm all already also an and answer any arc arcs are as at be because
    before best both by cake call calls can candidate case change changes check checking checks
    choice choices choose chooses choosing chosen code compute computed computer computes consider
    considering considers continue continues cost costs do does dp dynamic each end ends evaluate
    evaluates evaluating even every extra faces find finds first for from function game gets give
    gives giving go goes guarantee guaranteed guarantees has have having here highest human i if in
    index indices into is it its just keep keeping keeps largest later leave leaves leaving left
    length look loop looping loops maximise maximises maximising maximize maximizes maximizing
    maximum memo method minus more move moves must n need needs now number o of on once one open
    opening openings opens opponent optimal optimally option options other outcome over own pick
    picker picking picks piece pieces play player plays plus point position positions possibilities
    possible programming recurrence recursion remainder remaining remains remove removing rest
    result results return returns reuse row rows run running runs s same score scores select
    selects should simply since slice slices so solve solves solving start starting starts stays
    still sum table take taken takes taking that the them then there these they this those through
    time times to total totals tries try trying turn two up ups use used uses using usual value
    values we what when where which whichever whole whose will with works worth would yields you
    """.split()  # noqa: SIM905
)


def _greedy_on_three(row: Row) -> Fraction:
    left, middle, right = row
    return max(left, right) + min(middle, left, right)


def _five_pieces(row: Row) -> Totals | None:
    """Greedy is never beaten on three pieces, so on five only the first choice matters."""
    if len(row) > 5:
        return None
    if len(row) < 5:
        total = _greedy_on_three(row)
        return Totals((total, total), total, secret=True)
    front, middle, back = (_greedy_on_three(row[at : at + 3]) for at in range(3))
    left, right = row[0] + min(middle, back), row[4] + min(front, middle)
    greedy = (left if row[0] >= row[4] else right, left if row[0] > row[4] else right)
    return Totals(greedy, max(left, right), secret=True)


def judge_example(writing: Writing, findings: Findings) -> Answer:
    return judge_with(_five_pieces, writing)


def _about_starting(writing: Writing) -> list[Passage]:
    return [
        Passage(passage.source, paragraph, passage.in_code)
        for passage in (*writing.unlabelled, *writing.elsewhere)
        for paragraph in passage.text.split("\n\n")
        if _COMPUTER_STARTS.search(paragraph)
    ]


def _keeps_to_the_method(text: str) -> bool:
    return "?" not in text and _METHOD_WORDS.issuperset(re.findall(r"[^\W\d_]+", text.lower()))


def judge_start(writing: Writing, findings: Findings) -> Answer:
    """Suggests the mark only where the words give the usual method and the code bears them out."""
    starts = findings.abilities.get("starts")
    ability = {
        True: "Given a whole cake, the picker opened with a best piece.",
        False: "Given a whole cake, the picker did not open with a best piece; it need not.",
        None: "The picker was not tried on a whole cake.",
    }[starts]
    passages = writing.passages or writing.numbered
    if not passages:
        found = _about_starting(writing)
        if not found or writing.unread:
            return missing(writing)
        return quoted(found, "unclear", f"Nothing is labelled as this part. {ability}")
    text = " ".join(passage.text for passage in passages)
    evidence = f"{ability} {unread_note(writing)}".strip()
    borne_out = starts and _EVERY_OPENING.search(text) and _keeps_to_the_method(text)
    # Words that point elsewhere, such as "see my code", need not deserve the same mark.
    points_away = writing.unread or re.search(
        r"\b(?:see|below|above|implemented|done)\b", text, re.I
    )
    group = "" if points_away else f"{same_words(passages)} {bool(borne_out)}"
    return quoted(passages, "written", evidence, 1 if borne_out else None, group)
