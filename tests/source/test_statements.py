import ast

from harness.source.statements import to_cover

# Each line that starts a statement to cover ends in "# yes".
TEXT = '''
if TYPE_CHECKING:
    import typing
def f(n):  # yes
    """Says so."""
    global total
    size: int
    if n < 0:  # pragma: no cover
        raise ValueError
    elif n:  # yes
        pass
    else:  # pragma: no cover
        return 1
    try:  # yes
        g(  # pragma: no cover
            n)
    except OSError:  # pragma: no cover
        return 2
    except KeyError:
        return 3  # yes
    match n:  # yes
        case 1:
            return 4  # yes
        case _:  #PRAGMA: NO COVER
            return 5
@cache  # pragma: no cover
def g(n):
    return n
'''


def test_a_pragma_leaves_out_its_own_statement_or_clause():
    lines = [node.lineno for node in to_cover(ast.parse(TEXT).body, TEXT)]
    assert lines == [n for n, line in enumerate(TEXT.split("\n"), 1) if line.endswith("# yes")]
