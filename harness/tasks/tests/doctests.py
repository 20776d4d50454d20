"""Makes a test file of the doctests in the model answer. It holds nothing else of the model."""

import ast
import doctest
import sys
from collections.abc import Iterator, Mapping

from harness.model.errors import AuthorError
from harness.source.imports import module_of
from harness.source.nodes import Definition, find, name_of
from harness.source.parsing import parse, parse_whole
from harness.tasks.tests.altering import change_value

Examples = Mapping[str, list[doctest.Example]]  # by the function or class that they are in

# One test for each docstring, with `...` allowed in what is expected, as pytest does it.
TEMPLATE = """
import doctest, importlib, pytest

student = importlib.import_module({module!r})
MODULES = {{name: importlib.import_module(name) for name in {modules!r}}}
DOCSTRINGS = {docstrings!r}

class Runner(doctest.DocTestRunner):
    def report_failure(self, out, test, example, got):
        said = [" ".join(text.split()) or "nothing" for text in (example.source, got, example.want)]
        raise AssertionError("%s gives %s, not %s" % tuple(said))

    def report_unexpected_exception(self, out, test, example, info):
        raise info[1]

@pytest.mark.parametrize("name", DOCSTRINGS)
def test_examples(name):
    examples = [doctest.Example(*row, options=options) for *row, options in DOCSTRINGS[name]]
    test = doctest.DocTest(examples, MODULES | vars(student), name, None, None, None)
    Runner(verbose=False, optionflags=doctest.ELLIPSIS).run(test)
"""


def examples_in(file: str, source: bytes) -> Examples:
    found: dict[str, list[doctest.Example]] = {}
    for name, node in _documented(file, parse_whole(source)):
        try:
            examples = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "", name)
        except ValueError as error:
            place = (file, getattr(node, "lineno", 1))
            raise AuthorError(f"doctest cannot read an example here: {error}.", place) from None
        if examples := [each for each in examples if not each.options.get(doctest.SKIP)]:
            found.setdefault(name, examples)
    return {name: found[name] for name in sorted(found, key=lambda name: (name != file, name))}


def as_tests(file: str, examples: Examples, source: bytes, altered: bool = False) -> str:
    """If `altered`, each example that shows something expects something else."""
    docstrings = {
        name: [
            (e.source, _altered(e.want) if altered else e.want, e.exc_msg, e.options) for e in each
        ]
        for name, each in examples.items()
    }
    # An example may use a module that the model happens to import, and the student's file does not.
    sources = (parse(example.source) for each in examples.values() for example in each)
    owners = {name_of(node.value) for node in find(ast.Attribute, *sources)}
    imports = find(ast.Import, parse_whole(source))
    imported = {each.name for node in imports for each in node.names}
    modules = sorted(owners & imported & sys.stdlib_module_names)
    return TEMPLATE.format(module=module_of(file), docstrings=docstrings, modules=modules)


def lines_to_paste(file: str, examples: list[doctest.Example]) -> str:
    lines = [f"from {module_of(file)} import *"]
    for example in examples:
        is_block = "\n" in (source := example.source.rstrip()) or source.endswith(":")
        lines.append(f"{source}\n" if is_block else source)
    return "\n".join(lines)


def _altered(want: str) -> str:
    match None if "..." in want else parse(want):
        case ast.Module([ast.Expr(value)]) if change_value(value, is_exact=True):
            return f"{ast.unparse(value)}\n"
    return want and f"altered\n{want}"


def _documented(
    name: str, node: ast.Module | Definition
) -> Iterator[tuple[str, ast.Module | Definition]]:
    yield name, node
    prefix = f"{name}." if isinstance(node, ast.ClassDef) else ""
    for inner in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(inner, Definition):
            yield from _documented(prefix + inner.name, inner)
