"""Judges a claimed running time against the measured growth. It only ever suggests."""

import hashlib
import math
import re
from collections.abc import Sequence

from harness.model.records import Answer, Findings, Growth
from harness.written.claims import Claim, headline, read_claims
from harness.written.notation import EXPONENTIAL
from harness.written.writing import Passage, Writing, missing, quoted, unread_note

_WORTH_READING = re.compile(
    r"[o0θ}] ?(?:\\left)?\(|\^|\*\*|ratic|cubic|linear|expon|squared|theta", re.I
)
_ABOUT_TIME = re.compile(r"complexity|run(?:ning|s)?[ -]?(?:time|in)|big[ -]?o", re.I)


def _whole(degree: float | None) -> float | None:
    """Lower terms flatten a slope, so 1.7 is 2; 2.4 could be 2 or 3."""
    if degree is None or 0.3 < degree % 1 < 0.5:
        return None
    return max(0, math.ceil(degree - 0.3))


def _measured(growth: Growth | None) -> tuple[float, float] | None:
    """The whole degree with the items that are only moved or copied, and without them."""
    if growth is None or growth.kind is None:
        return None
    if growth.kind == "exponential":
        return EXPONENTIAL, EXPONENTIAL
    full, bare = _whole(growth.with_moves or growth.degree), _whole(growth.degree)
    return None if full is None or bare is None else (full, bare)


def _fits(claim: Claim, degree: float, repeats: bool | None) -> bool | None:
    """None where the measurement cannot tell, or where the claim is partly right."""
    if EXPONENTIAL in (degree, claim.degree):
        return degree == claim.degree
    game = {degree + 1} if repeats else {degree} if repeats is False else {degree, degree + 1}
    right = {"move": {degree}, "game": game, "": {degree, degree + bool(repeats)}}[claim.scope]
    if claim.degree in right:
        return None if claim.logarithm else True
    if claim.scope == "move" and claim.degree < degree and not repeats:
        return None  # true of later moves, which only look things up
    # A bound that is one degree too high is true but loose, so a tutor decides.
    return None if degree <= claim.degree <= max(right) + 1 else False


def _share(claims: Sequence[Claim], degree: float, repeats: bool | None) -> float | None:
    fits = [_fits(claim, degree, repeats) for claim in claims]
    if True in fits and not repeats:
        fits = [
            f for c, f in zip(claims, fits, strict=True) if c.scope != "move" or c.degree >= degree
        ]
    if all(fits):
        return 1
    return 0 if all(fit is False for fit in fits) else None


def _say_growth(growth: Growth | None) -> str:
    if growth and growth.kind == "exponential":
        return "The measured growth is exponential."
    if growth is None or growth.kind is None or growth.degree is None:
        return "The code's growth was not measured, so there is nothing to compare it with."
    what = "one answer" if growth.repeats is None else "setting up and the first move"
    said = f"The measured work for {what} grows like n^{growth.degree:.1f}"
    if growth.with_moves and _whole(growth.with_moves) != _whole(growth.degree):
        said += f", or n^{growth.with_moves:.1f} with the items that are only moved or copied"
    if growth.repeats is None:
        return f"{said}."
    if growth.repeats:
        return f"{said}, and each move repeats the work, so a whole game costs one degree more."
    return f"{said}, and later moves reuse that work."


def _with_claims(passages: Sequence[Passage]) -> list[Passage]:
    return [p for p in passages if _WORTH_READING.search(p.text) and read_claims(p.text)]


def _find(writing: Writing) -> tuple[Sequence[Passage], bool]:
    """The text to judge, and whether it is evidently the answer and not a remark in passing."""
    # A comment such as "c: the count" looks like a label, and must not hide a document's answer.
    if any(not p.in_code for p in writing.passages) or _with_claims(writing.passages):
        return writing.passages, True
    if numbered := _with_claims(writing.numbered):
        return numbered, True
    loose = _with_claims(writing.unlabelled)
    found = loose or _with_claims(writing.elsewhere)
    sure = [p for p in found if _ABOUT_TIME.search(p.text) or (loose and not p.in_code)]
    return sure or writing.passages or found, bool(sure or writing.passages)


def _read(passages: Sequence[Passage]) -> list[Claim]:
    """A document outranks the comments, which often speak of one loop or one function."""
    read = [claim for p in passages if not p.in_code for claim in read_claims(p.text)]
    read = read or [claim for p in passages if p.in_code for claim in read_claims(p.text)]
    return [] if None in read else [claim for claim in read if claim]


def judge_complexity(writing: Writing, findings: Findings) -> Answer:
    passages, is_answer = _find(writing)
    if not passages or (writing.unread and not is_answer):
        return missing(writing)
    growth = findings.growth if findings.passed else None
    degrees, measured = _measured(growth), _say_growth(growth)
    read = _read(passages)
    claims = headline(read) if read else []
    if not claims:
        evidence = f"No single claim in big-O notation could be read. {measured}"
        status = "unreadable" if writing.unread and not read else "unclear"
        return quoted(passages, status, f"{evidence} {unread_note(writing)}".strip())
    said = ", and ".join(map(str, claims))
    if not is_answer:
        evidence = f"Nothing is labelled as this part, but {said} is mentioned. {measured}"
        return quoted(passages, "unclear", evidence)
    evidence = f"The claim is {said}. {measured}"
    if degrees is None or growth is None:
        # Many leave the starter as it is, and one claim about one program deserves one mark.
        code = hashlib.sha256(ascii(sorted(writing.code.items())).encode()).hexdigest()[:16]
        unsure = writing.unread or findings.doubts or findings.verdict == "no-submission"
        return quoted(passages, "unchecked", evidence, group="" if unsure else f"{said} of {code}")
    degree, share = degrees[0], _share(claims, degrees[0], growth.repeats)
    if share == 0 and _share(claims, degrees[1], growth.repeats) != 0:
        share = None  # lecturers differ on whether moving items counts
    # The right bound somewhere in the text may be the one that was meant.
    if share is None or (share == 0 and any(claim.degree == degree for claim in read)):
        note = "That neither confirms nor rules out all of the claim."
        return quoted(passages, "unclear", f"{evidence} {note}")
    group = f"{said} against {degrees}, {growth.repeats}"
    return quoted(passages, "agrees" if share else "disagrees", evidence, share, group)
