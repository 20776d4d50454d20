"""Writes the source that draws one string, from the letters and words that the model expects."""

import ast
import string
from collections.abc import Sequence
from typing import Any

from harness.commands.scaffold.clues import Clues
from harness.commands.scaffold.source import call, literal
from harness.commands.scaffold.starter import last_name
from harness.source.nodes import find

ALPHABETS = {
    "LOWER": string.ascii_lowercase,
    "UPPER": string.ascii_uppercase,
    "DIGITS": string.digits,
}
# The methods by which a model shows that it expects each kind of letter.
EXPECTED_BY = {
    "LOWER": {"upper", "islower", "isalpha", "isalnum"},
    "UPPER": {"lower", "casefold", "swapcase", "isupper", "isalpha", "isalnum"},
    "DIGITS": {"isdigit", "isdecimal", "isalpha", "isalnum"},
    '" "': {"split", "strip", "isspace", "isalpha", "isalnum"},
    '".,!"': {"punctuation", "isalpha", "isalnum"},
}
CHARACTER = "c|ch|char|character|letter"
MOST_WORDS = 24  # in one draw, so that it can be read


def word(clues: Clues, given: Sequence[Any]) -> str:
    """For an item or a key. The model's own words are among them."""
    own = [each for each in clues.constants() if isinstance(each, str) and each.strip()]
    shown = [each for each in given if isinstance(each, str)]
    letters = "abcAB" if clues.code.names & {"lower", "casefold"} else ""
    letters = "".join(sorted(set("".join(shown)))) if "".join(shown).isdigit() else letters
    drawn = call("word", letters=letters)
    words = [each for each in dict.fromkeys(own) if len(each) < 12][:MOST_WORDS]
    return f"rng.choice([{drawn}, {literal(words)[1:-1]}])" if words else drawn


def text(clues: Clues, given: Sequence[Any]) -> str:
    given = [each for each in given if isinstance(each, str)]
    if options := _options(clues, given):
        return f"rng.choice({literal(options)})"
    own = [each for each in clues.constants() if isinstance(each, str) and each]
    like = [each for each in dict.fromkeys([*given, *own]) if 2 < len(each) <= 30][:6]
    alphabets = _alphabets(clues, "".join(given), "".join(each for each in own if len(each) <= 16))
    if all(len(each) == 1 for each in given) and (given[1:] or clues.is_called(CHARACTER)):
        return f"rng.choice({' + '.join(alphabets)})"
    return call("text", *alphabets, like=like, least=clues.least_length, near=clues.lengths())


def _options(clues: Clues, given: Sequence[str]) -> list[str]:
    """For a parameter that names one of a few things. Another name needs an answer of its own."""
    options, code = clues.options(), clues.code
    if not options or clues.is_given_to("len") or clues.uses != code.uses_of(clues.name, False):
        return []
    last = code.function.body[-1]
    has_else = isinstance(last, ast.Return) and isinstance(last.value, ast.Constant | ast.Compare)
    is_alone = sum(last_name(each.annotation) == "str" for each in code.parameters) == 1
    other = ["other"] * bool((has_else and is_alone) or find(ast.Raise, *code.trees))
    cased = [options[0].swapcase()] * bool(code.names & {"lower", "upper", "casefold"})
    return list(dict.fromkeys([*options, *given, *clues.quoted(), *cased, *other]))


def _alphabets(clues: Clues, shown: str, own: str) -> list[str]:
    """The kinds of letter that the doctests use or the model expects, and the model's own."""
    code = clues.code
    if len(set(shown)) <= min(6, len(shown) / 4) and shown:  # such as bits or brackets
        return [literal("".join(sorted({*shown, *own})))]
    if clues.is_called("binary|bin|bits?"):
        shown, own = "", "01" + own
    elif not shown:
        is_lower = code.says("lower.?case (english )?(letters|word|string)")
        shown = "a" if is_lower else "aA" if clues.is_called("word|name") else "aA0 ."
    letters = {name: ALPHABETS.get(name, name[1:-1]) for name in EXPECTED_BY}
    kinds = [n for n, by in EXPECTED_BY.items() if code.names & by or set(letters[n]) & set(shown)]
    others = set(shown).difference(*(letters[name] for name in kinds)) | set(own)
    return [*kinds, literal("".join(sorted(others)))] if others else kinds
