"""Writes the source that draws each argument of one call, so that they fit together."""

import ast
from itertools import pairwise

from harness.commands.scaffold.clues import Clues
from harness.commands.scaffold.code import FunctionCode
from harness.commands.scaffold.hints import COLLECTIONS, NONE, Hints, Kind, union
from harness.commands.scaffold.values import NoCases, Values, length_of
from harness.source.nodes import find

# Words in a parameter's name that say what it is for.
FIRST = "left|low|lo|start|begin|l|lower|min|minimum"
LAST = "right|high|hi|end|stop|r|upper|max|maximum"
INDEX = "index|idx|position|pos|i|j|mid|middle|left|right|low|lo|high|hi|start|end|l|r"
LENGTH = "n|size|length|len|vertices|nodes"
SOUGHT = "target|item|key|value|val|data|x|element|query|needle|pivot|name|word"
OF_A_TABLE = {
    "rows": "len(rows)",
    "cols|columns": "len(columns)",
    "row|r|i": "rng.choice(rows)",
    "col|column|c|j": "rng.choice(columns)",
}
# Most strings and lists are not one of these, and right solutions differ on those that are not.
FORMATTED = "expr|expression|formula|equation|postfix|infix|roman|numeral|date|time|url|tokens"
STRUCTURED = "graph|adj|adjacency|edges|tree|heap|sudoku|permutation|parents"


class Arguments:
    """`length` is the source for how many places a method's index can have, if that is known."""

    def __init__(self, code: FunctionCode, hints: Hints, length: str = "") -> None:
        given = code.function.args
        if given.vararg or None in given.kw_defaults:
            raise NoCases(f"{code.function.name} takes *arguments or needs keywords")
        self._code = code
        self.values = Values(code.is_method and code.function.name != "__init__", length)
        self.required = len(code.parameters) - len(given.defaults)
        self.clues = [Clues(code, place) for place in range(len(code.parameters))]
        self._kinds = [hints.kind(each.annotation) for each in code.parameters]
        for place in reversed(range(self.required, len(self.clues))):
            if (kind := self._kinds[place]).name == "union":
                self._kinds[place] = union([each for each in kind.inner if each != NONE])
            if not self._is_option(place):
                del self.clues[place:]
        self.names = [clues.variable for clues in self.clues]
        # Collections come first, since the other arguments may depend on them.
        order = sorted(range(len(self.clues)), key=lambda n: self._kinds[n].name not in COLLECTIONS)
        self.sources = {place: self._argument(place) for place in order}
        self._put_in_order()

    def _is_option(self, place: int) -> bool:
        """One such as memo=None or low=0, which the recursion sets, is for its own use."""
        clues, kind = self.clues[place], self._kinds[place]
        is_own = clues.is_varied or (bool(clues.passed_on) and kind.name in COLLECTIONS)
        is_offered = self._code.parameters[place].annotation and clues.name[0] != "_" and not is_own
        return kind.can_be_drawn and bool(clues.uses and (clues.given or is_offered))

    def _argument(self, place: int) -> str:
        clues, kind, values = self.clues[place], self._kinds[place], self.values
        hint = self._code.parameters[place].annotation
        whose = f"`{clues.name}` of {self._code.function.name}"
        if hint is None and not clues.given:
            raise NoCases(f"{whose} has no type hint")
        if self._needs_form(clues, kind):
            raise NoCases(f"{whose} seems to need a form that its hint does not give")
        try:
            source = self._related(clues, kind) or values.source(clues, kind, clues.given)
        except NoCases:
            raise NoCases(
                f"{whose} is a {ast.unparse(hint) if hint else 'special value'}"
            ) from None
        if not values.is_step and not values.length:
            if kind.name in ("list", "tuple") or source.startswith("draw.text"):
                values.first, values.length = clues, f"len({self.names[place]})"
            elif self._code.is_method and kind.name == "int" and clues.is_called(LENGTH):
                values.length = self.names[place]
        return source

    def _needs_form(self, clues: Clues, kind: Kind) -> bool:
        """A function that says whether a text is valid takes any text."""
        is_text = "str" in (kind.name, kind.part(0).name) and not clues.options()
        is_formatted = is_text and clues.is_called(FORMATTED) and not self._code.is_predicate
        return is_formatted or (kind.name == "list" and clues.is_called(STRUCTURED))

    def _related(self, clues: Clues, kind: Kind) -> str:
        """For a node of a graph, a place in a table, or a sequence's length, index or item."""
        values, length = self.values, self.values.length
        is_node = "nodes" in values.setup and kind.name in ("int", "str", "any")
        if is_node and not clues.is_called("k"):
            return "len(nodes)" if clues.is_called(LENGTH) else "rng.choice(nodes)"
        if "sides" in values.setup and kind.name == "int":
            for pattern, source in OF_A_TABLE.items():
                if clues.is_called(pattern):
                    return source
        if kind.name in ("int", "any") and length:
            if values.first and self._is_length(clues, values.first):
                return length
            # k counts from 1, unless it goes round as in a rotation.
            is_rank = values.first and clues.name == "k" and not find(ast.Mod, *self._code.trees)
            if (is_rank or self._is_index(clues)) and clues.is_in(*self._code.guards):
                return f"rng.randint({-clues.refuses_negatives}, {length} + 1)"
            if is_rank or self._is_index(clues):
                return f"{'1 + ' * bool(is_rank)}draw.index({length})"
        is_alike = kind.name in ("int", "float", "any", "str")
        is_alike &= kind.name == "any" or (kind.name == "str") == ("draw.word" in values.item)
        if not (values.item and is_alike and clues.is_called(SOUGHT)):
            return ""
        return (
            f"draw.among({values.first.variable}, {values.item})" if values.first else values.item
        )

    def _is_index(self, clues: Clues) -> bool:
        places = {node.slice for node in find(ast.Subscript, *self._code.trees)}
        is_used_so = self.values.is_step and not clues.uses.isdisjoint(places)
        return (clues.is_called(INDEX) or is_used_so) and not clues.is_called("key|item|value|val")

    def _is_length(self, clues: Clues, items: Clues) -> bool:
        if not clues.is_called(LENGTH):
            return False
        if clues.given and len(clues.given) == len(items.given):
            return clues.given == list(map(length_of, items.given))
        is_indexed = any(node in items.uses for node in find(ast.Subscript, *self._code.trees))
        is_counted = clues.is_given_to("range") or clues.is_varied
        return is_indexed and is_counted and not items.is_given_to("len")

    def _put_in_order(self) -> None:
        """A pair such as low and high is drawn as one, unless the model checks their order."""
        indices = [n for n, source in self.sources.items() if source.startswith("draw.index")]
        if len(indices) > 2 and not self.values.is_step:
            raise NoCases(f"{self._code.function.name} takes indices that must fit together")
        for place, (one, other) in enumerate(pairwise(self.clues)):
            is_pair = one.is_called(FIRST) and other.is_called(LAST) and place in self.sources
            is_checked = any(one.is_in(test) and other.is_in(test) for test in self._code.guards)
            are_numbers = {kind.name for kind in self._kinds[place : place + 2]} <= {"int", "float"}
            if is_pair and are_numbers and not is_checked:
                both = f"sorted([{self.sources[place]}, {self.sources.pop(place + 1)}])"
                span = f"draw.span({self.values.length})"
                self.sources[place] = f"*{span if place in indices else both}"
