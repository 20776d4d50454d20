"""The students' own rules and drawing, which the lecture game shares."""

from typing import TYPE_CHECKING

# mypy knows these files by the flat names that they use for each other, and allows one name each.
if TYPE_CHECKING:
    import cake
    import cake_io
else:
    from ..public.starter import cake, cake_io

__all__ = ["cake", "cake_io"]
