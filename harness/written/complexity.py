"""Judges a claimed running time against the measured growth. It only ever suggests."""

import math
import re
from collections.abc import Sequence

from harness.findings import Answer, Findings, Growth
from harness.written.claims import EXPONENTIAL, Claim, read_claims
from harness.written.writing import Passage, Writing, missing, quoted, unread_note

_WORTH_READING = re.compile(
    r"[o0θ}] ?(?:\\left)?\(|\^|\*\*|ratic|cubic|linear|expon|squared|theta", re.I
)
_ABOUT_TIME = re.compile(r"complexity|run(?:ning|s)?[ -]?(?:time|in)|big[ -]?o", re.I)


def _headline(claims: Sequence[Claim]) -> list[Claim]:
    """The highest claim of each scope: lower ones are steps on the way to it."""
    top = max(claim.degree for claim in claims)
    times = [claim for claim in claims if not claim.counts_only]
    if not times or max(claim.degree for claim in times) < min(top, 1):
        times = [Claim(top), *times]  # "n² cells, each in constant time"
    best = {c.scope: c for c in sorted(times, key=lambda c: (c.degree, c.logarithm))}
    if "" in best and any(
        c.scope and c.degree >= best[""].degree > 0 and c.scope == "move" for c in best.values()
    ):
        del best[""]
    if "" in best and "game" in best and best[""].degree <= best["game"].degree:
        del best[""]
    return [best[scope] for scope in ("", "move", "game") if scope in best]


def _measured(growth: Growth | None) -> float | None:
    """The whole degree. Lower terms flatten a slope, so 1.7 is 2; 2.4 could be 2 or 3."""
    if growth is None or growth.kind is None:
        return None
    if growth.kind == "exponential":
        return EXPONENTIAL
    if growth.degree is None or 0.3 < growth.degree % 1 < 0.5:
        return None
    return max(0, math.ceil(growth.degree - 0.3))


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
    # Counts of lines miss work done in C, such as sum() over a slice, so allow one degree more.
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


def _say_growth(growth: Growth | None, degree: float | None) -> str:
    if degree == EXPONENTIAL:
        return "The measured growth is exponential."
    if growth is None or growth.kind is None or growth.degree is None:
        return "The code's growth was not measured, so there is nothing to compare it with."
    said = f"Setting up and the first move measured about n^{growth.degree:.1f} executed lines"
    if growth.repeats is None:
        return f"{said}."
    if growth.repeats:
        return f"{said}, and each move repeats the work, so a whole game costs one degree more."
    return f"{said}, and later moves reuse that work."


def _with_claims(passages: Sequence[Passage]) -> list[Passage]:
    return [p for p in passages if _WORTH_READING.search(p.text) and read_claims(p.text)]


def judge_complexity(writing: Writing, findings: Findings) -> Answer:
    passages = writing.passages or _with_claims(writing.numbered)
    meant = True  # whether this is evidently the answer, and not a remark in passing
    if not passages:
        found = _with_claims(writing.unlabelled) or _with_claims(writing.elsewhere)
        sure = [
            p
            for p in found
            if _ABOUT_TIME.search(p.text) or (not p.in_code and p in writing.unlabelled)
        ]
        passages, meant = sure or found, bool(sure)
    if not passages or (writing.unread and not meant):
        return missing(writing)
    degree = _measured(findings.growth)
    measured = _say_growth(findings.growth, degree)
    # A document outranks the comments, which often speak of one loop or one function.
    papers = [p for p in passages if not p.in_code]
    read = [claim for p in papers for claim in read_claims(p.text)]
    read = read or [claim for p in passages for claim in read_claims(p.text)]
    if not read or None in read:
        evidence = f"No running time such as O(n) could be read. {measured} {unread_note(writing)}"
        return quoted(passages, "unreadable" if writing.unread else "unclear", evidence.strip())
    claims = _headline([claim for claim in read if claim])
    said = " and ".join(map(str, claims))
    if not meant:
        evidence = f"Nothing is labelled as this part, but {said} is mentioned. {measured}"
        return quoted(passages, "unclear", evidence)
    evidence = f"The claim is {said}. {measured}"
    if degree is None or findings.growth is None:
        return quoted(passages, "unchecked", evidence)
    repeats = findings.growth.repeats
    share = _share(claims, degree, repeats)
    if share is None:
        note = "That neither confirms nor rules out all of the claim."
        return quoted(passages, "unclear", f"{evidence} {note}")
    status = "agrees" if share else "disagrees"
    return quoted(passages, status, evidence, share, f"{said} against {degree:g}, {repeats}")
