"""The names that a piece of code can see, and what each is used as."""

import ast
import builtins
from collections import defaultdict

from harness.judge.mends.parsed import Parsed
from harness.source.functions import positional
from harness.source.nodes import Function, called, root_name
from harness.source.scopes import name_set_by

_TAKE_SEQUENCES = ("len", "enumerate", "list", "tuple", "sorted", "sum", "reversed", "zip")
_LIST_METHODS = ("append", "extend", "remove", "insert", "pop", "index", "count")


class Scope:
    """One function's names, or the top level's. Each list is in the order of the text."""

    def __init__(self, file: Parsed, function: Function | None, outer: "Scope | None") -> None:
        self.function = function
        self.nodes = [node for node in file.nodes if file.function[node] is function]
        arguments = positional(function) if function else []
        self.parameters = [each.arg for each in arguments if each.arg not in ("self", "cls")]
        self.uses: dict[str, list[ast.Name]] = defaultdict(list)
        self.assigned: dict[str, int] = {}  # each variable, and the line that first sets it
        defined = set()
        for node in self.nodes:
            if isinstance(node, ast.Name):
                self.uses[node.id].append(node)
                if self._sets(file, node):
                    self.assigned.setdefault(node.id, node.lineno)
            elif isinstance(node, ast.arg):
                self.assigned.setdefault(node.arg, node.lineno)
            elif isinstance(node, ast.alias | ast.ClassDef | ast.ExceptHandler):
                defined.add(name_set_by(node) or "")
        self.functions: list[Function] = [
            node
            for node in file.nodes
            if isinstance(node, Function) and file.function[file.parent[node]] is function
        ] + (outer.functions if outer else [])
        defined |= {
            each.name for each in self.functions if not isinstance(file.parent[each], ast.ClassDef)
        }
        self.known: set[str] = defined.union(self.assigned, outer.known if outer else dir(builtins))
        inherited = outer.variables if outer and outer.function else []
        names = [name for name in self.assigned if name not in ("self", "cls", "_")]
        self.variables: list[str] = list(dict.fromkeys(names + inherited))
        self.sequences: set[str] = {
            file.of(node)
            for node in self.nodes
            if isinstance(node, ast.Name | ast.Attribute) and _is_sequence(node, file.parent[node])
        } | (outer.sequences if outer and outer.function else set())
        self.given_sequences = [name for name in self.parameters if name in self.sequences]
        self.undefined = [
            name for name in self.uses if name not in self.known and "*" not in self.known
        ]
        own_names = (function.name, f"self.{function.name}") if function else ()
        is_method = bool(function and isinstance(file.parent[function], ast.ClassDef))
        self.recursive_calls = [
            node
            for node in self.nodes
            if isinstance(node, ast.Call) and file.of(node.func) in own_names[is_method:]
        ]
        self.assignments: dict[str, list[ast.Assign]] = defaultdict(list)  # such as `name = 0`
        for node in self.nodes:
            match node:
                case ast.Assign(targets=[ast.Name(name)]):
                    self.assignments[name].append(node)

    @staticmethod
    def _sets(file: Parsed, name: ast.Name) -> bool:
        """`count += 1` and `count = count + 1` need a value already, so they do not set one."""
        parent = file.parent[name]
        if not isinstance(name.ctx, ast.Store) or isinstance(parent, ast.AugAssign):
            return False
        read = ast.walk(parent.value) if isinstance(parent, ast.Assign) else ()
        return all(getattr(each, "id", None) != name.id for each in read)

    def is_set(self, file: Parsed, name: str, node: ast.expr) -> bool:
        """Whether the variable is given a value before the node is reached."""
        is_inside = any(hasattr(each, "generators") for each in file.around(node))
        return self.assigned.get(name, 0) < node.lineno + is_inside or name in self.parameters

    def is_only_source(self, node: ast.expr) -> bool:
        """Whether this alone gives a value to a variable that is used."""
        if not isinstance(node, ast.Name) or node.id in self.parameters:
            return False
        stores = [use for use in self.uses[node.id] if isinstance(use.ctx, ast.Store)]
        return stores == [node] and node.id in self.assigned and len(self.uses[node.id]) > 1

    def is_wasted(self, file: Parsed, name: str) -> bool:
        """Whether the variable is built up in steps, and then never used."""

        def builds(use: ast.Name) -> bool:
            match file.statement(use):
                case ast.Assign([built]) | ast.AugAssign(built) | ast.Expr(ast.Call(built)):
                    return root_name(built) == name
            return False

        uses = self.uses.get(name, [])
        return name in self.assignments and len(uses) > 1 and all(map(builds, uses))

    def is_own_call(self, node: ast.expr) -> bool:
        """Whether it calls one of the student's functions."""
        return any(each.name == called(node) for each in self.functions)

    def calls_of(self, name: str) -> list[str]:
        """A call of the student's function of that name, on as many of this one's parameters."""
        counts = {len(each.args.args) for each in self.functions if each.name == name}
        return [f"{name}({', '.join(self.parameters[:count])})" for count in sorted(counts)]

    def may_be_a_number(self, file: Parsed, node: ast.expr) -> bool:
        parent = file.parent[node]
        if not (file.is_read(node) or isinstance(node, ast.Call | ast.BinOp)):
            return False
        if isinstance(parent, ast.Attribute | ast.Expr | ast.For | ast.comprehension | ast.BoolOp):
            return False
        if isinstance(parent, ast.Subscript) and node is parent.value:
            return False
        if file.is_called(node) or _is_sequence(node, parent) or _makes_sequence(node):
            return False
        return file.of(node) not in self.sequences and node is not getattr(parent, "test", None)


def scopes(file: Parsed) -> list[Scope]:
    found: dict[Function | None, Scope] = {None: Scope(file, None, None)}
    for node in file.nodes:
        if isinstance(node, Function):
            found[node] = Scope(file, node, found[file.function[file.parent[node]]])
    return list(found.values())


def _is_sequence(node: ast.expr, parent: ast.AST) -> bool:
    match parent:
        case ast.Subscript(value=used) | ast.For(iter=used) | ast.comprehension(iter=used):
            return used is node
        case ast.Attribute(attr=method):
            return method in _LIST_METHODS
        case ast.Assign(targets=[target], value=value) if target is node:
            return _makes_sequence(value)
    return called(parent) in _TAKE_SEQUENCES and node in getattr(parent, "args", ())


def _makes_sequence(node: ast.expr) -> bool:
    match node:
        case ast.List() | ast.ListComp() | ast.Dict() | ast.Tuple() | ast.Subscript(_, ast.Slice()):
            return True
        case ast.BinOp(left, ast.Add(), right):
            return _makes_sequence(left) or _makes_sequence(right)
    return called(node) in ("list", "tuple", "sorted", "range")
