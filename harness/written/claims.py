"""Finds the running times that a text claims, and leaves out those that it only mentions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

EXPONENTIAL = inf

_CLAIM = re.compile(
    r"(?:(?<![a-z])(?:big[ -]?)?(?:oh?|θ|theta|order)|(?<![\w.])0) ?"
    r"\((?P<bound>(?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,20}\)){0,30}\)){1,60})\)"
    r"|(?<![\w(^*])(?P<bare>n ?\^ ?\(?\d\)?(?![\d.]\d)|[2-4] ?\^ ?\(?n\b\)?)"
    r"|\b(?P<word>quadratic|cubic|quartic|exponential|linear|constant(?=[ -]time))(?:ally|ly)?\b"
)
_WORDS = {"constant": 0, "linear": 1, "quadratic": 2, "cubic": 3, "quartic": 4}
_SPELLINGS = (
    (r"\\(?:mathcal|mathrm|mathit|text|operatorname)|\\(?:left|right|big)\b|\\[,;! ()]|[$`]", ""),
    (r"(?<=[\w)]) ?\*\* ?(?=\d|n\b|\(n)", "^"),
    (r"\{(o|n|\d)\}", r"\1"),
    (r"\\cdot|\\times|[×·⋅∗]", "*"),
    (r"\\|\*\*|__", ""),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\bn[ -]squared?\b", "n^2"),
    (r"\bn[ -]cubed?\b", "n^3"),
    (r"\b(?:2|two) to the (?:power (?:of )?)?n\b", "2^n"),
    (r"\bn to the (?:power (?:of )?)?(?=\d)", "n^"),
    (r"(?<=\S)\n(?=[a-z(])(?!o\()", " "),
)
_CLAUSE = re.compile(
    r"[.;!?](?:\s|$)|\n|\b(?:but|whereas|while|however)\b|\b(?=with (?:it|the|a|memo|dp|dyn|cach))"
)
_PHRASE = re.compile(r"[,()]|\b(?:and|so|giving|gives|making|hence|thus|therefore|then)\b")
_OTHER_METHOD = re.compile(
    r"\b(?:without|naive|naïve|brute|otherwise|would|could|if (?:i|we|you|it)|greedy|original"
    r"|(?:plain|pure|simple) recursi\w+|no (?:memo|cach|table)\w*|first (?:attempt|version|try))"
)
_OWN_METHOD = re.compile(r"\b(?:my|mine|ours?|memo\w+|dp|dynamic|now)\b")
_DENIED = re.compile(
    r"\b(?:not|n't|never|than|instead of|from|avoid\w*|unlike|versus|vs|compared (?:to|with))\W+(?:(?:the|an?|being) )?$"
)
_SPACE = re.compile(r"\b(?:space|memory|storage|stack)\b")
_TIME = re.compile(r"time|\bsteps\b|\boperations\b")
_COUNTS = re.compile(
    r"\W{0,2}(?:\w+ )?(?:cells|entries|states|sub-?problems|arcs|intervals|ranges|pairs|table|moves|turns)\b"
)
_STEP = re.compile(
    r"\b(?:each|per|every|a) (?:\w+ )?(?:cell|entry|state|sub-?problem|arc|interval)"
)
_MOVE = re.compile(
    r"(?:\b(?:per|each|every|a|one|single|later) (?:\w+ )?|/)(?:move|turn|pick|call)|\bpick\b"
)
_GAME = re.compile(r"\bgame\b|\ball (?:\S+ ){0,2}(?:moves|turns|picks)\b")


@dataclass(frozen=True)
class Claim:
    degree: float  # the power of n, or EXPONENTIAL
    scope: str = ""  # "move", "game", or empty where the student does not say
    logarithm: bool = False
    counts_only: bool = False  # "n^2 cells", which is not yet a running time

    def __str__(self) -> str:
        powers = {0: "", 1: "n", 2: "n²", 3: "n³", 4: "n⁴"}
        power = powers.get(int(self.degree), f"n^{self.degree:g}") if self.degree < inf else ""
        bound = f"{power} {'log n' if self.logarithm else ''}".strip() or "1"
        scope = {"move": " a move", "game": " for a whole game", "": ""}[self.scope]
        return ("exponential time" if self.degree == inf else f"O({bound})") + scope


def _degree(bound: str) -> float | None:
    """The degree of an expression in one variable, or None where it is something else."""
    bound = re.sub(
        r"log_?2? ?(?:\(\w\)|\w)|len\([\w.]+\)|pieces",
        lambda m: "1" if m[0][:2] == "lo" else "n",
        bound,
    )
    bound = bound.replace(" ", "")
    bound = re.sub(r"(?<=[\w)])x(?=[\w(])", "*", bound)
    if len(set(re.findall("[a-z]", bound))) > 1:
        return None
    bound = re.sub("[a-z]", "n", bound)
    # Flattened text loses what was raised, and nobody writes O(2n) for linear time.
    if re.search(r"[\d)n]\^\(?n|n!", bound) or bound == "2n":
        return EXPONENTIAL
    bound = re.sub(r"\(n(?:[-+/]\d+)?\)", "n", re.sub(r"\^\((\d)\)", r"^\1", bound))
    bound = re.sub(r"^\((.*)\)/\d$", r"\1", bound)
    if not re.fullmatch(r"[n\d^*/+-]+", bound) or re.search(r"/n|n\^?\d\d", bound):
        return None
    terms = re.split("[+-]", bound)
    degree = max(sum(int(power or 1) for power in re.findall(r"n\^?(\d)?", term)) for term in terms)
    return degree if degree or bound == "1" else None


def _scope(after: str, before: str) -> str:
    for words in (after, before):
        move, game = _MOVE.search(words), _GAME.search(words)
        if move and not game:
            return "move"
        if game:
            return "" if move else "game"
    return ""


def _in_clause(clause: str) -> Iterator[Claim | None]:
    found = list(_CLAIM.finditer(clause))
    for at, match in enumerate(found):
        lead = clause[found[at - 1].end() if at else 0 : match.start()][-200:]
        tail = clause[match.end() : found[at + 1].start() if at + 1 < len(found) else None][:200]
        before = _PHRASE.split(lead.replace("()", "").rstrip(" ,("))[-1]
        after = _PHRASE.split(tail.replace("()", "").lstrip(" ()"))[0]
        so_far = clause[max(0, match.start() - 300) : match.start()]
        others = list(_OTHER_METHOD.finditer(so_far))
        if others and not _OWN_METHOD.search(so_far[others[-1].end() + 20 :]):
            continue
        if _DENIED.search(lead) or _OTHER_METHOD.search(
            re.split("than|instead|unlike|compared", after)[0]
        ):
            continue
        near = f"{before} {after}"
        if (
            _SPACE.search(near)
            and not _TIME.search(near)
            and not re.search(r"time (?:and|&) \w+", lead + tail)
        ):
            continue
        if match["word"]:
            degree: float | None = _WORDS.get(match["word"], EXPONENTIAL)
        else:
            degree = _degree(match["bound"] or match["bare"])
        if degree is None:
            if not re.fullmatch(r"[\d ^*/+.,]+", match["bound"] or ""):
                yield None
            continue
        counts = bool(_COUNTS.match(after) or _STEP.search(near) or after.strip() == "each")
        yield Claim(degree, "" if counts else _scope(after, before), "log" in match[0], counts)


def read_claims(text: str) -> list[Claim | None]:
    """The claims in the order made. None stands for a bound that could not be understood."""
    text = re.sub(r" {2,}", " ", text.lower())
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    return [claim for clause in _CLAUSE.split(text) for claim in _in_clause(clause)]
