"""The review's reading of text: masking names, and finding a part's question."""

from types import SimpleNamespace

import pytest
from conftest import ROOT

from harness.model.folder import load_assignment
from harness.model.records import Record
from harness.review import questions
from harness.review.names import BLANK, Mask

CAKE = load_assignment(ROOT / "reference" / "cake")


def mask_for(*students):
    return Mask([Record(id, name, "", {}, {}, {}) for id, name in students], CAKE)


def masked(name, text, id="s1001"):
    return mask_for((id, name), ("s2002", "Priya Nair"))(text).replace(BLANK, "@")


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("Max Best", "# Max Best, s1001", "# @ @, @"),
        ("Max Best", "# by max best", "# by @ @"),
        ("Max Best", "This is the work of MAX BEST 20231234", "This is the work of @ @ @"),
        ("Max Best", "Well done, Max!", "Well done, @!"),
        ("Max Best", "It is in best_max_a2.docx now.", "It is in @_@_a2.docx now."),
        ("Max Best", "class MaxBestPicker:", "class @@Picker:"),
        ("Max Best", "__author__ = 'max'", "__author__ = '@'"),
        ("Max Best", "Write to mb12@uni.example.", "Write to @."),
        ("Max Best", "Student ID: 4455", "Student ID: @"),
        ("Max Best", "# 20231234", "# @"),
        ("Max Best", "I am z5123456 on the system", "I am @ on the system"),
        ("José García", "I asked GARCIA and jose about it", "I asked @ and @ about it"),
        ("José García", "Jose\u0301 wrote /home/jgarcia/cake", "@ wrote /home/@/cake"),
        ("José García", "import garcia_solver", "import @_solver"),
        ("Jose Garcia", "José García's answer", "@ @'s answer"),
        ("Jürgen Møller", "Ask Juergen or Moller.", "Ask @ or @."),
        ("Sinéad O'Brien", "Sinead O’Brien wrote it", "@ O’@ wrote it"),
        ("Max Best", "I worked with Priya Nair (s2002).", "I worked with @ @ (@)."),
        ("Max Best", "priya and I talked", "@ and I talked"),
        (
            "Max Best",
            "I discussed it with max and nair, briefly",
            "I discussed it with @ and @, briefly",
        ),
        ("bob", "I worked with my friend bob.", "I worked with my friend @."),
        ("bob", "Collaborators: Zed, bob", "Collaborators: Zed, @"),
        ("bob", "bob and I did this", "@ and I did this"),
        ("Will Long", "Will helped me with long rows", "@ helped me with long rows"),
        ("王小明", "我是王小明。", "我是@。"),
        ("Иван Петров", "Это написал Петров.", "Это написал @."),
    ],
)
def test_a_name_is_masked(name, text, wanted):
    assert masked(name, text) == wanted


def test_a_user_name_is_masked_in_lower_case():
    assert (
        masked("jsmith", "ran in /home/jsmith/cake today", id="jsmith")
        == "ran in /home/@/cake today"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Max Best", "Best play makes a best move. Max of the two is kept."),
        ("Max Best", "max_best = max(best, max(row))\nclass Best:\n    best\nMAX = 1000000007"),
        ("Will Long", "It will take a long time along the row."),
        ("Max Long", "# works with max(left, right)\nI worked with long rows"),
        ("Lo An", "An arc runs from lo to hi."),
        ("Ann Lee", "The planner fleetly takes [7, 9, 6] in O(n^2), as in table @ cell.value"),
    ],
)
def test_the_work_is_left_whole(name, text):
    assert masked(name, text, id="7") == text


@pytest.mark.parametrize(
    "id",
    [
        "greedy",
        "first",
        "recursive",
        "bottom-up",
        "cake_picker",
        "answers",
        "correct",
        "s1",
        "1024",
    ],
)
def test_an_id_blanks_no_ordinary_word_and_none_of_our_file_names(id):
    mask = mask_for((id, id))
    work = (
        "First, Greedy is recursive and bottom-up: see cake_picker.py and answers.md.\n# greedy\n"
        "s1 = 1024 is correct"
    )
    assert mask(work) == work
    assert [mask.ours(word) for word in ("Correct", "Recursive calls")] == [
        "Correct",
        "Recursive calls",
    ]
    assert mask(f"Name: {id}").replace(BLANK, "").strip("-_") == "Name: "


@pytest.mark.parametrize(
    "heading",
    ["## (c) Cost", "## c) Cost", "## Part C", "## **Q1(c)**", "## Running time", "c. Cost\n---"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_parts_section_is_found_by_its_heading(tmp_path, heading, encoding):
    text = (
        f"# Cake\n\n## C programs\n\nNo.\n\n{heading}\n\nIs it n²?\n\n```\n# (c)\n```\n\n"
        "### Hint\n\n<b>Count.</b>\n\n## (d)\n\nNo.\n"
    )
    (tmp_path / "answers.md").write_text(text, encoding, newline="\r\n")
    found = questions.guide(SimpleNamespace(folder=tmp_path), CAKE.parts[2])
    assert not found.whole
    assert "Is it n²?" in found.html
    assert "&lt;b&gt;Count." in found.html
    assert "No." not in found.html
