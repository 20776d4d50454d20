"""The picture of a cake on a student's page."""

from xml.etree import ElementTree

import pytest

from reference.cake.public.picture import LOOKS, draw, draw_illegal


@pytest.mark.parametrize("count", [2, 3, 6, 32, 100])
@pytest.mark.parametrize("thickness", [0, 7, 250])
def test_the_picture_labels_every_piece_and_marks_both_moves(count, thickness):
    svg = draw((thickness,) * count, [], 0, [count - 1])
    texts = [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert texts == [*[str(thickness)] * count, *map(str, range(count)), "played", "better"]
    assert len(svg) < 1_800 + 160 * count


@pytest.mark.parametrize(
    ("returned", "why"), [(0, "already taken"), (2, "not beside the gap"), (-1, "no such index")]
)
def test_the_picture_says_why_a_move_is_illegal(returned, why):
    svg = draw_illegal((5, 6, 7, 8), [0], returned, [3])
    assert f"returned {returned}: {why}" in [*ElementTree.fromstring(svg).itertext()]


def test_the_picture_shows_who_took_what():
    groups = ElementTree.fromstring(draw((5, 6, 7, 8, 9), [0, 1, 4], None, [])).findall(".//{*}g")
    by_ink = {group.get("fill"): [text.text for text in group] for group in groups}
    assert (by_ink[LOOKS["first"][1]], by_ink[LOOKS["second"][1]]) == (["5", "9"], ["6"])
