"""Matching code: disguised copies are found, and independent work is left alone."""

import builtins
import itertools
import keyword
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from harness.model.folder import find_folder, load_assignment
from harness.model.records import Findings, Record
from harness.reports.lined_up import lined_up
from harness.reports.similar import find_matches

ROOT = Path(__file__).parents[2]
CAKE = load_assignment(find_folder("cake", ROOT))
SAMPLES = {
    folder.name: {file.name: file.read_text() for file in sorted(folder.glob("*.py"))}
    for folder in sorted((ROOT / "tests/samples/pickers").iterdir())
    if folder.is_dir()
}
WORKED = [name for name in SAMPLES if name != "untouched-greedy"]
INTERFACE = {"CakePicker", "pick", "pieces", "taken_min", "taken_max", "prev", "next", "is_taken"}


def disguised(code, seed=0):
    """Other names, other comments, other spacing and indentation, and needless brackets."""
    kept = INTERFACE | set(keyword.kwlist) | set(dir(builtins)) | {"__init__"}
    rng, names = random.Random(seed), {}

    def rename(match):
        word = match[0]
        return word if word in kept else names.setdefault(word, f"é{rng.getrandbits(24):x}")

    def disguise(source):
        source = re.sub(r'#.*|""".*"""', "", source)
        source = re.sub(r"\b[A-Za-z_]\w*", rename, source)
        source = re.sub(r"return (.*[^,\n])\n(?=\n|$)", r"return (\1)\n", source)
        source = source.replace("    ", "\t").replace(" - ", "-").replace(", ", " ,\n\t\t\t")
        source = re.sub(r"(def [^)]*\):\n)", "\\1\t\t'''It's my own # work.'''\n", source)
        return "# Don't copy this\n" + source.replace(":\n", ':  # if x: "y\n\n')

    return {name: disguise(source).replace("\n", "\r\n") for name, source in code.items()}


def matches(hand_ins, assignment=CAKE):
    findings = {"b": Findings("optimal", "")}
    records = [Record(id, id, "", findings, {}, code) for id, code in hand_ins.items()]
    return find_matches(records, assignment)


def rings(hand_ins):
    return [sorted(record.id for record in ring.members) for ring in matches(hand_ins).rings]


def test_no_independent_pair_is_flagged_in_the_class_or_on_its_own():
    assert rings(SAMPLES) == []
    for pair in itertools.combinations(SAMPLES, 2):
        assert rings({name: SAMPLES[name] for name in pair}) == []


@pytest.mark.parametrize("name", WORKED)
def test_a_disguised_copy_is_found_in_a_class_of_any_size(name):
    copy = {"~copy": disguised(SAMPLES[name])}
    assert rings({name: SAMPLES[name]} | copy) == [[name, "~copy"]]
    assert rings(SAMPLES | copy) == [[name, "~copy"]]


def test_a_copy_is_found_though_reordered_padded_and_split_between_files():
    head, *methods = SAMPLES["top-down"]["cake_picker.py"].split("    def ")
    copy = "    def ".join([head, *(method + "\n" for method in reversed(methods))])
    padding = "def unused(a):\n" + "".join(f"    a = a * {n} + 1\n" for n in range(60))
    code = disguised({"cake_picker.py": copy, "extra.py": padding})
    assert rings(SAMPLES | {"~copy": code}) == [["top-down", "~copy"]]


def test_a_local_name_is_not_confused_with_an_attribute_of_the_same_name():
    source = SAMPLES["negative-index"]["cake_picker.py"]
    copy = {"cake_picker.py": re.sub(r"(?<!\.)\b(pieces|cake)\b", r"my_\1", source)}
    [ring] = matches({"a": SAMPLES["negative-index"], "b": copy}).rings
    assert ring.pairs[0].share == 1


def test_a_ring_of_copiers_is_one_group():
    ring = {f"~{seed}": disguised(SAMPLES["cubic"], seed) for seed in range(6)}
    assert rings(SAMPLES | ring) == [["cubic", *ring]]
    assert rings(ring) == [list(ring)]


def test_neither_starter_is_a_match():
    ours = {file.name: file.read_text() for file in CAKE.starter.glob("*.py")}
    older = SAMPLES["untouched-greedy"] | {"cake_io.py": SAMPLES["cubic"]["cake_picker.py"]}
    found = matches({"a": ours, "b": ours, "c": older, "d": older, "e": {}, "f": {}})
    assert (found.rings, found.common) == ([], [])


def test_what_much_of_the_class_shares_is_discounted_and_a_copy_still_shows():
    lecture = {"lecture.py": SAMPLES["bottom-up"]["cake_picker.py"]}
    hand_ins = {name: code | lecture for name, code in SAMPLES.items()}
    found = matches(hand_ins | {"~copy": disguised(hand_ins["difference"])})
    assert [[each.id for each in ring.members] for ring in found.rings] == [["difference", "~copy"]]
    assert "bottom-up" in [record.id for record in found.common]


def test_the_pairs_of_a_large_ring_grow_only_with_its_members():
    def varied(name, at):
        return {"cake_picker.py": SAMPLES[name]["cake_picker.py"] + f"        x = {at}\n"}

    names = ["cubic", "top-down", "difference", "module-cache", "bottom-up"]
    found = matches({f"{name}{at}": varied(name, at) for name in names for at in range(60)})
    assert [(len(ring.members), len(ring.pairs)) for ring in found.rings] == [(60, 59)] * 5


def test_only_copies_of_the_model_answer_match_it_however_many_there_are():
    model = {"cake_picker.py": (CAKE.folder / "cake_picker.py").read_text()}
    for count in 1, 20:
        copies = {f"~{seed}": disguised(model, seed) for seed in range(count)}
        assert {match.record.id for match in matches(SAMPLES | copies).model} == set(copies)


def test_a_short_model_answer_matches_only_word_for_word(tmp_path):
    model = (
        "def pick(tokens):\n    # Leave a multiple of four.\n    return max(1, tokens % 4) or 1\n"
    )
    (tmp_path / "cake_picker.py").write_text(model)
    hand_ins = {"copy": "# Mine\r\n" + model, "own": re.sub("#.*", "", model)}
    found = matches(
        {id: {"cake_picker.py": code} for id, code in hand_ins.items()},
        replace(CAKE, folder=tmp_path),
    )
    assert [match.record.id for match in found.model] == ["copy"]


def test_the_few_ways_to_write_a_short_function_are_no_rings():
    def way(sign):
        lines = (f"    a = a {sign} b[{n}] {sign} {n}\n" for n in range(7))
        return {"cake_picker.py": "def f(a, b):\n" + "".join(lines)}

    assert rings({"a": way("+"), "b": way("+")}) == [["a", "b"]]
    assert rings({f"{sign}{at}": way(sign) for sign in "+-*/%&" for at in range(20)}) == []


def test_only_the_matching_lines_are_marked():
    source = SAMPLES["cubic"]["cake_picker.py"]
    copy = {"cake_picker.py": source + "\ndef mine(a):\n    return a ** 2 // 17 | 3 << a\n"}
    [pair] = matches({"a": SAMPLES["cubic"], "b": copy}).rings[0].pairs
    lines = {right.text.strip(): right.matches for _, right in lined_up(pair) if right}
    assert any(marked for text, marked in lines.items() if "opponent = min(" in text)
    assert lines["return a ** 2 // 17 | 3 << a"] is False


@pytest.mark.parametrize("unit", ['"', "'''x", "\\", "def f(", "def ", "(", "a.", '"\\', "\0"])
def test_text_that_is_not_python_matches_nothing(unit):
    assert rings({"a": {"cake_picker.py": unit * 500_000}, "b": SAMPLES["cubic"]}) == []
