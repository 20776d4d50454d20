"""Writes values and draws as they appear in a draft."""

from typing import Any


def literal(value: Any) -> str:
    """As repr, with the quotes that most code uses."""
    text = repr(value)
    return text if '"' in text or "\\'" in text else text.replace("'", '"')


def call(method: str, *arguments: object, **options: Any) -> str:
    """Of a method of Draw, without the options that are empty."""
    named = [f"{name}={literal(value)}" for name, value in options.items() if value]
    return f"draw.{method}({', '.join([*map(str, arguments), *named])})"
