"""Draws the pile for a report, with the move played and the better one."""

from collections.abc import Sequence

from harness import Move

PER_ROW = 10
MOST_SHOWN = 30
STEP = 34
PLAYED, BETTER, PLAIN = "#b04400", "#0072b2", "#e6c98a"


def draw(pile: int, moves: Sequence[Move], played: Move | None, best: Sequence[Move]) -> str:
    taken = int(played or 0)
    label = f"✗ took {taken}" if best else f"takes {taken}"
    return _pile(pile - sum(moves), taken, label if taken else "", best)


def draw_illegal(pile: int, moves: Sequence[Move], returned: object, best: Sequence[Move]) -> str:
    taken = returned if isinstance(returned, int) else 0
    return _pile(pile - sum(moves), taken, f"✗ returned {returned!s:.10}", best)


def _pile(tokens: int, taken: int, label: str, best: Sequence[Move]) -> str:
    """Tokens are taken from the top left. Of a large pile, only the first rows are drawn."""
    shown = min(tokens, MOST_SHOWN)
    shapes = []
    if len(best) == 1:
        shapes.append(
            f'<rect x="3" y="29" width="{STEP * int(best[0])}" height="{STEP}" rx="17" fill="none"'
            f' stroke="{BETTER}" stroke-width="3"/>'
            f'<text x="6" y="19" fill="{BETTER}">✓ best: take {int(best[0])}</text>'
        )
    if label:
        shapes.append(f'<text x="{150 if best else 6}" y="19" fill="{PLAYED}">{label}</text>')
    for index in range(shown):
        row, column = divmod(index, PER_ROW)
        shapes.append(
            f'<circle cx="{20 + STEP * column}" cy="{46 + STEP * row}" r="12" stroke="#6b5a33"'
            f' fill="{PLAYED if index < taken else PLAIN}"/>'
        )
    height = 32 + STEP * -(-shown // PER_ROW)
    if tokens > shown:
        shapes.append(f'<text x="6" y="{height + 16}">and {tokens - shown} more</text>')
        height += 22
    return (
        f'<svg viewBox="0 0 {STEP * PER_ROW + 6} {height + 2}" role="img" font-size="16"'
        f' aria-label="A pile of {tokens}">{"".join(shapes)}</svg>'
    )
