"""marks.csv and results.json."""

import csv
import json
from dataclasses import replace

from made_up_results import COSTS, GAME, POOR, RIGHT, result

from harness.model.marks import Mark
from harness.model.records import (
    Growth,
)
from harness.reports.overview import write_overview


def test_results_json_follows_the_contract_and_holds_no_timings(tmp_path):
    slower = Growth("polynomial", tuple(replace(cost, seconds=9) for cost in COSTS), 2)
    texts = []
    for right in (RIGHT, replace(RIGHT, growth=slower)):
        write_overview([result("s1", POOR, b=0.0), result("s2", right)], GAME, tmp_path, "")
        texts.append((tmp_path / "results.json").read_text())
    assert texts[0] == texts[1]
    data = json.loads(texts[0])
    poor, right = data.pop("submissions")
    assert data == {"format": 1, "assignment": "cake"}
    assert (poor["diagnosis"], poor["growth"], poor["total"]) == ("greedy", None, None)
    assert poor["failure"]["moves"] == [0, 1, 2, 3]
    assert (right["growth"], right["moves_judged"], right["failure"]) == ("polynomial", 4000, None)
    assert [repr(each["mark"]) for each in poor["parts"].values()] == ["None", "0"]


def test_marks_csv_leaves_waiting_cells_empty_and_keeps_text_as_text(tmp_path):
    names = ["=1+1", "+1", "-1", "@x", "\t=1", "\r=1", 'Zoë "李", O\'Neil']
    results = [result(f"s{at}", name=name, b=0.0) for at, name in enumerate(names)]
    write_overview([*results, result("done", a=Mark(1.5, None, 2, ""))], GAME, tmp_path, "")
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        *formulas, plain, done = csv.DictReader(file)
    assert all(each["name"].startswith("'") for each in formulas)
    assert [plain[key] for key in ("name", "a", "b", "total")] == [names[-1], "", "0", ""]
    assert (done["total"], done["waiting"], plain["waiting"]) == ("7.5", "", "a")


def test_marks_csv_names_the_marks_that_need_another_look(tmp_path):
    stale = Mark(0, None, 2, "", by_tutor=True, flag="The hand-in has changed.")
    write_overview([result("s1", a=stale), result("s2")], GAME, tmp_path, "")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["flagged"] for row in csv.DictReader(file)] == ["a", ""]
