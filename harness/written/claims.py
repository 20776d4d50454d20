"""Finds the running times that a text claims, and leaves out those that it only mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.written.notation import BOUND, EXPONENTIAL, degree_of, one_spelling

MOST_BOUNDS = 100  # in one passage

_CLAUSE = re.compile(
    r"[.;!?](?:\s|$)|\n|\b(?:but|whereas|while|however|though|although)\b"
    r"|(?:,| and) (?=with (?:it|the|a|memo|dp|dyn|cach))"
)
_PHRASE = re.compile(r"[,()]|\b(?:and|so|giving|gives|making|hence|thus|therefore|then)\b")
_OTHER_METHOD = re.compile(
    r"\b(?:without|naive|naïve|brute|otherwise|(?<!i )would|could|greedy"
    r"|if (?:i|we|you|it) (?:did|had|use|were|do|was)|original (?:pick|code|algo|version)"
    r"|(?:plain|pure|simple) recursi|no (?:memo|cach|table)|first (?:attempt|version|try))"
)
_OWN_METHOD = re.compile(r"(?:,|\band) (?:\w+ )?(?:my|mine|ours?|this|memo\w+|dp|dynamic|now)\b")
_DENIED = re.compile(
    r"(?:\b(?:not|never|than|instead of|from|avoid\w*|unlike|versus|vs|compared (?:to|with)"
    r"|reduc\w+|improv\w+ on|cuts?)|n['’]t)\W{1,3}(?:(?:the|an?|being) )?$"
)
# Words that leave it open whether a bound is claimed: anywhere, and earlier in the bound's clause.
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|guess\w*|doubt\w*|(?:un|not )sure|no idea|ideal\w*|hop(?:e|ed|ing)|wanted"
    r"|aim\w*|goal|target|supposed|meant|tried|thought|failed|wrong|false|incorrect|unfortunately"
    r"|slower|worse|actually|really|reality|in (?:fact|practice))\b|\)\W{0,2}\?"
    r"|(?:\bnot|n['’]t) (?:manage|achieve|reach|know|true|right|correct|the case)"
    r"|\b(?:mine|it) (?:is not|isn['’]t)\W*$"
)
_NEGATION = re.compile(r"\b(?:not|cannot|never|impossible|no way)\b|n['’]t\b")
_COMPARISON = re.compile("than|instead|unlike|compared")
_SPACE = re.compile(r"\b(?:space|memory|storage|stack)\b")
_TIME = re.compile(r"time|\bsteps\b|\boperations\b")
_COUNTS = re.compile(
    r"\W{0,2}(?:\w+ )?(?:cells|entries|states|sub-?problems|arcs|intervals|ranges|pairs|table"
    r"|moves|turns)\b|each *$"
)
_STEP = re.compile(r"\b(?:each|per|every) (?:\w+ )?(?:cell|entry|state|sub-?problem|arc|interval)")
_MOVE = re.compile(
    r"(?:\b(?:per|each|every|a|one|single|later) (?:\w+ )?|/)(?:move|turn|pick\b|call)|\bpick\b"
)
_GAME = re.compile(r"\bgame\b|\ball (?:\S+ ){0,2}(?:moves|turns|picks)\b")
_CONCLUSION = re.compile(r"\b(?:so|overall|total|therefore|hence|thus|final|answer)\b")


@dataclass(frozen=True)
class Claim:
    degree: float  # the power of n, or EXPONENTIAL
    scope: str = ""  # "move", "game", or empty where the student does not say
    logarithm: bool = False
    counts_only: bool = False  # "n^2 cells" or "O(1) for each cell": not yet a running time
    concludes: bool = False

    def __str__(self) -> str:
        scope = {"move": " a move", "game": " for a whole game", "": ""}[self.scope]
        if self.degree == EXPONENTIAL:
            return f"exponential time{scope}"
        power = {0: "", 1: "n", 2: "n²", 3: "n³"}.get(int(self.degree), f"n^{self.degree:g}")
        bound = f"{power} log n".strip() if self.logarithm else power or "1"
        return f"O({bound}){scope}"


def _scope(after: str, before: str) -> str:
    for words in (after, before):
        move, game = bool(_MOVE.search(words)), bool(_GAME.search(words))
        if move or game:
            return "" if move == game else "move" if move else "game"
    return ""


def _of_another_method(so_far: str, lead: str, after: str) -> bool:
    since = _OTHER_METHOD.split(so_far)
    if len(since) > 1 and not _OWN_METHOD.search(since[-1]):
        return True
    return bool(_DENIED.search(lead[-40:]) or _OTHER_METHOD.search(_COMPARISON.split(after)[0]))


def _of_space(before: str, after: str, around: str) -> bool:
    if re.search(r"time (?:and|&) (?:space|memory)|(?:space|memory) and time", around):
        return False
    nearest = after if _SPACE.search(after) or _TIME.search(after) else before
    return bool(_SPACE.search(nearest)) and not _TIME.search(nearest)


def _in_clause(clause: str) -> Iterator[Claim | None]:
    found = list(BOUND.finditer(clause))
    for at, bound in enumerate(found):
        start = max(found[at - 1].end() if at else 0, bound.start() - 200)
        end = min(found[at + 1].start() if at + 1 < len(found) else len(clause), bound.end() + 200)
        lead, tail = clause[start : bound.start()], clause[bound.end() : end]
        phrases = _PHRASE.split(lead.rstrip(" ,("))
        # In "O(n) a move, O(n^2) in all", the words between belong to the first bound.
        before = "" if at and len(phrases) == 1 else phrases[-1]
        after = _PHRASE.split(tail.lstrip(" ()"))[0]
        so_far = clause[max(0, bound.start() - 300) : bound.start()]
        if _of_another_method(so_far, lead, after) or _of_space(before, after, lead + tail):
            continue
        if bound["inside"] and bound["inside"] != "1" and not re.search("[a-z]", bound["inside"]):
            continue  # the bound worked out for one size
        degree = degree_of(bound)
        if degree is None or (at and lead.strip(", ") == "or") or _NEGATION.search(before):
            yield None
            continue
        counts = bool(_COUNTS.match(after) or _STEP.search(f"{before} {after}"))
        concludes = bool(_CONCLUSION.search(lead + after))
        yield Claim(
            degree, "" if counts else _scope(after, before), "log" in bound[0], counts, concludes
        )


def read_claims(text: str) -> list[Claim | None]:
    """The claims in the order made. None stands for a bound that is unclear, or one of a choice."""
    text = re.sub(r"\(\)|\bi\.e\.|\be\.g\.", "", one_spelling(text))
    if len(BOUND.findall(text)) > MOST_BOUNDS or (BOUND.search(text) and _HEDGE.search(text)):
        return [None]
    return [claim for clause in _CLAUSE.split(text) for claim in _in_clause(clause)]


def headline(claims: list[Claim]) -> list[Claim]:
    """The highest claim of each scope, as lower ones are steps towards it. Empty if they clash."""
    top = max(claim.degree for claim in claims)
    growing = {claim.degree for claim in claims if claim.degree}
    times = [claim for claim in claims if not claim.counts_only]
    if len(growing) == 1 and not any(claim.degree for claim in times):
        times.append(Claim(top))  # "n² cells, each in constant time"
    if not times or max(c.degree for c in times) < top or (top == EXPONENTIAL and len(growing) > 1):
        return []
    last = times[-1]
    if last.concludes and last.scope != "move" and 0 < last.degree < top:
        return []
    best = {c.scope: c for c in sorted(times, key=lambda c: (c.degree, c.logarithm))}
    if "" in best and any(c.scope and c.degree >= best[""].degree for c in best.values()):
        del best[""]
    return [best[scope] for scope in ("", "move", "game") if scope in best]
