"""Works out what an expression may hold, by following assignments, arguments and returns."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from harness.source.functions import defaults_of, has_decorator, positional
from harness.source.names import Meaning, Names
from harness.source.nodes import Function, find, name_of

# A value is a module or a library's object, by its dotted name; a function; a class, which also
# stands for its instances; a display such as `[a, b]`; or one of these two.
Value = Meaning
PLAIN = "<plain data>"
UNKNOWN = "<unknown>"

BUILT_IN_TYPES = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict, str, bytes)}
_Display = ast.List | ast.Tuple | ast.Set | ast.ListComp | ast.Dict | ast.DictComp
_Callable = Function | ast.Lambda


class Values:
    """For some statements of the modules in `names`. `entries` are called with plain data."""

    def __init__(self, names: Names, code: Sequence[ast.stmt], entries: Collection[str]) -> None:
        self.names, self._entries = names, entries
        nodes = [node for node in find(ast.AST, *code) if node in names.scopes]
        self.classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        self._loads: dict[str, list[ast.expr]] = defaultdict(list)  # by the last name in them
        self.stores: dict[str, list[ast.Attribute | ast.Subscript]] = defaultdict(list)
        for node in nodes:
            if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
                self.stores[name_of(node)].append(node)  # an item is under ""
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                self._loads[name_of(node)].append(node)
        self._known: dict[ast.AST, set[Value]] = defaultdict(set)
        self._visited: set[ast.AST] = set()

    def of(self, node: ast.expr) -> set[Value]:
        """Values can flow in a circle, so this goes round until nothing more is learnt."""
        size = None
        while size != (size := sum(map(len, self._known.values()))):
            self._visited.clear()
            self._of(node)
        return self._known[node] or {UNKNOWN}

    def setters_in(self, kind: ast.ClassDef, name: str) -> list[ast.AST]:
        """Those in the class's own body."""
        return self.names.scopes[kind.body[0]].setters.get(name, [])

    def family(self, kind: ast.ClassDef) -> list[Meaning]:
        """The class and all that it inherits from, nearest first."""
        found: list[Meaning] = [kind]
        for each in found:
            for base in each.bases if isinstance(each, ast.ClassDef) else ():
                generic = base.value if isinstance(base, ast.Subscript) else base
                found += self.names.meanings(generic).difference(found)
        return found

    def call_of(self, node: ast.AST) -> ast.Call | None:
        """The call that the node is the function of, if it is one."""
        call = self.names.parent[node]
        return call if isinstance(call, ast.Call) and call.func is node else None

    def _of(self, *nodes: Meaning | None) -> set[Value]:
        found: set[Value] = set()
        for node in nodes:
            if isinstance(node, ast.AST) and node not in self._visited:
                self._visited.add(node)
                self._known[node] |= set(self._flow(node))
            found |= self._known[node] if isinstance(node, ast.AST) else {node} if node else set()
        return found

    def _flow(self, node: ast.AST) -> Iterable[Value]:
        if isinstance(node, _Display | _Callable | ast.ClassDef):
            return [node]
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", None), ast.Store):
            return self._assigned(node)
        match node:
            case ast.Constant(value):
                return [] if value is None else [PLAIN]
            case ast.Name():
                return self._of(*self.names.meanings(node))
            case ast.arg():
                return self._passed(node)
            case ast.Attribute(owner, name):
                return [each for value in self._of(owner) for each in self._attribute(value, name)]
            case ast.Call(function):
                return [each for value in self._of(function) for each in self._result(value, node)]
            case ast.Subscript(whole, ast.Slice()) | ast.BinOp(whole, ast.Mult()):
                return self._of(whole)
            case ast.Subscript(holder):
                return self._items(holder)
            case ast.IfExp(_, one, other) | ast.BinOp(one, ast.Add(), other):
                return self._of(one, other)
            case ast.BoolOp(_, choices):
                return self._of(*choices)
        return [UNKNOWN]

    def _assigned(self, target: ast.expr) -> Iterable[Value]:
        match parent := self.names.parent[target]:
            case ast.Assign() | ast.NamedExpr() | ast.AnnAssign() if parent.value:
                return self._of(parent.value)
            case ast.For() | ast.comprehension():
                return self._items(parent.iter)
            case ast.Tuple(targets):  # as in `a, b = [], []`
                sources = getattr(getattr(self.names.parent[parent], "value", None), "elts", ())
                if len(sources) == len(targets):
                    return self._of(sources[targets.index(target)])
        return [UNKNOWN]

    def _items(self, holder: ast.expr) -> Iterator[Value]:
        added: list[tuple[ast.expr, ast.expr]] = [(each.value, each) for each in self.stores[""]]
        for method in (*self._loads["append"], *self._loads["insert"], *self._loads["add"]):
            if isinstance(method, ast.Attribute) and (call := self.call_of(method)):
                added += [(method.value, item) for item in call.args[-1:]]
        extended = self._of(*(getattr(method, "value", None) for method in self._loads["extend"]))
        for value in self._of(holder):
            if value in extended:
                yield UNKNOWN
            if isinstance(value, ast.Dict):
                yield from self._of(*value.values)
            elif isinstance(value, ast.ListComp | ast.DictComp):
                yield from self._of(value.elt if isinstance(value, ast.ListComp) else value.value)
            else:
                yield from self._of(*getattr(value, "elts", [UNKNOWN]))
            yield from self._of(*(item for to, item in added if value in self._of(to)))

    def _attribute(self, value: Value, name: str) -> set[Value]:
        if isinstance(value, _Display) or value == PLAIN:
            return {f"list.{name}"}
        if isinstance(value, str) and value != UNKNOWN:
            return self._of(*self.names.member(value, name))
        family = self.family(value) if isinstance(value, ast.ClassDef) else []
        classes = (each for each in family if isinstance(each, ast.ClassDef))
        members = [setter for each in classes for setter in self.setters_in(each, name)]
        stored = (s for s in self.stores[name] if self._of(s.value) & {value, UNKNOWN})
        found = self._of(*members, *stored) if family else {UNKNOWN}
        getters = {each for each in found if has_decorator(each, "property", "cached_property")}
        return (found - getters).union(*map(self._returned, getters))

    def _result(self, function: Value, call: ast.Call) -> Iterable[Value]:
        if function == "super":
            method = self.names.scopes[call]
            kind = method.outer.node if method.outer else None
            return self.family(kind)[1:2] if isinstance(kind, ast.ClassDef) else [UNKNOWN]
        if function in ("list.copy", "copy.copy", "copy.deepcopy"):
            return self._of(call.args[0] if call.args else getattr(call.func, "value", UNKNOWN))
        if function in BUILT_IN_TYPES or function == "sorted":
            return [PLAIN]
        return [function] if isinstance(function, ast.ClassDef) else self._returned(function)

    def _returned(self, function: Value) -> set[Value]:
        if not isinstance(function, Function):
            return self._of(function.body) if isinstance(function, ast.Lambda) else {UNKNOWN}
        scopes, inside = self.names.scopes, self.names.scopes[function.body[0]]
        return self._of(*(r.value for r in find(ast.Return, function) if scopes.get(r) is inside))

    def _passed(self, parameter: ast.arg) -> Iterator[Value]:
        """Calls are matched to the function by its name."""
        function = self.names.parent[self.names.parent[parameter]]
        assert isinstance(function, _Callable)
        owner, in_order = self.names.scopes[function].node, positional(function)
        heirs = [each for each in self.classes if owner in self.family(each)]
        is_bound = bool(heirs) and not has_decorator(function, "staticmethod")
        if is_bound and parameter in in_order[:1]:
            yield from heirs
            return
        assigned_to = getattr(self.names.parent[function], "targets", [None])[0]  # a lambda's name
        name, kinds = getattr(function, "name", name_of(assigned_to)), [h.name for h in heirs]
        if name in self._entries or (name == "__init__" and set(kinds) & set(self._entries)):
            yield PLAIN
        called_as = [name, *kinds] if name == "__init__" else [name]
        uses = [use for each in called_as for use in self._loads[each]]
        calls = [call for use in uses if (call := self.call_of(use))]
        is_passed_on = any(not self.call_of(use) for use in self._loads[name])
        if parameter not in in_order or is_passed_on or not (calls or name in self._entries):
            yield UNKNOWN
            return
        for call in calls:
            gives_self = name_of(getattr(call.func, "value", None)) in kinds  # Base.go(self, x)
            skipped = is_bound and (not gives_self or has_decorator(function, "classmethod"))
            passed = dict(zip((each.arg for each in in_order[skipped:]), call.args, strict=False))
            passed |= {each.arg or "**": each.value for each in call.keywords}
            if "**" in passed or any(isinstance(each, ast.Starred) for each in call.args):
                yield UNKNOWN
            yield from self._of(passed.get(parameter.arg, defaults_of(function).get(parameter.arg)))
