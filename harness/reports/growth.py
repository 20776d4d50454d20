"""Says how a part's cost grows. It avoids the letter n, which a task may use for an argument."""

from harness.model.assignment import CodePart
from harness.model.records import Findings, Growth

FLAT = 0.3  # below this degree, the steps grow no faster than a logarithm makes them
MORE = 0.4  # moving items is mentioned if it raises the degree by more than this


def growth_shown(findings: Findings, part: CodePart) -> Growth | None:
    """A wrong method can be as fast as it likes, so of faulty code only slowness is told."""
    growth = findings.growth
    if growth is None or not (growth.kind or growth.costs):
        return None
    return growth if growth.kind == "exponential" or (findings.passed and part.efficient) else None


def growth_title(growth: Growth, part: CodePart) -> str:
    if growth.only_moves:
        return f"Within {part.within}, but for moving items"
    if growth.kind == "polynomial" and growth.within is not None:
        return f"{'Within' if growth.within else 'Slower than'} {part.within}"
    return (growth.kind or "not established").capitalize()


def growth_sentences(growth: Growth, part: CodePart) -> list[str]:
    """The finding comes first, and then what it rests on."""
    unit, degree = part.task.unit, growth.degree
    if growth.kind == "exponential":
        return [f"The work is exponential: it grows faster than any power of the number of {unit}."]
    if growth.kind is None or degree is None:
        return ["The measurements did not settle how the work grows."]
    said = []
    if growth.within is not None:
        faster = "no faster" if growth.within else "faster"
        meaning = f", for n {unit}" if "n" in part.within else ""
        said.append(f"The work grows {faster} than {part.within}{meaning}.")
    if degree < FLAT:
        said.append(f"The work hardly grows with the number of {unit}.")
    else:
        said.append(
            f"Twice as many {unit} take about {2**degree:.2g} times as much work: "
            f"a polynomial of degree about {degree:g}."
        )
    if growth.with_moves and growth.with_moves > degree + MORE:
        said.append(
            "That leaves out the items that are only moved or copied, as by a slice or `pop(0)`. "
            f"With them, the degree is about {growth.with_moves:g}."
        )
    if growth.repeats:
        said.append("Later moves do the work again, so a whole game costs about one degree more.")
    return said
