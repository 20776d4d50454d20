"""The autograder, run in Gradescope's folder layout, and the list of the marks that wait."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml
from conftest import ROOT, mark_class, run_grade, sample, unpack

from harness.judge.suite_file import read_section

SEED = 918273645546372819
linux = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
as_root = pytest.mark.skipif(os.name == "nt" or os.geteuid(), reason="only root can become nobody")
CONFINEMENTS = ["kernel", pytest.param("account", marks=as_root)]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    home = tmp_path_factory.mktemp("staff")
    (home / "config.yaml").write_text(f"seed: {SEED}\nmoves: 1000\n")
    done = run_grade("gradescope", "bundle.zip", cwd=home)
    assert done.returncode == 0, done.stderr
    assert "Autograder points: 6" in done.stdout
    assert done.stdout.count("manually graded question") == 3
    return home / "bundle.zip"


@pytest.fixture
def root(bundle):
    """Open to everyone, as Gradescope's is and pytest's own folders are not."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        (root := Path(folder, "autograder")).mkdir(0o755)
        unpack(bundle, root / "source")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        for name in ("submission", "results", "missing"):
            (root / name).mkdir()
        (root / "submission_metadata.json").write_text('{"users": []}')
        yield root


def autograde(root, code, confinement="kernel"):
    """Other confinements are reached as they are for real, by the better ones failing."""
    for module in {"kernel": [], "account": ["landlock"], "none": ["pyseccomp"]}[confinement]:
        (root / "missing" / f"{module}.py").write_text("raise OSError('not in this kernel')")
    if code is not None:
        (root / "submission" / "cake_picker.py").write_text(code)
    env = os.environ | {"MARKER_HOME": sys.prefix, "PYTHONPATH": str(root / "missing")}
    done = subprocess.run(
        ["./run_autograder"], cwd=root, env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    results = json.loads((root / "results" / "results.json").read_text())
    (test,) = results["tests"]
    assert results["visibility"] == test["visibility"] == "after_published"
    assert results["stdout_visibility"] == "hidden"
    assert (test["score"], test["max_score"]) == (results["score"], 6)
    return results, done.stdout


def waits(results):
    labelled = results["tests"][0]["name"].startswith("WAITING FOR STAFF")
    assert labelled == ("is not your mark" in results["output"])
    return labelled


def test_the_bundle_has_the_marking_key_and_no_solver(bundle, tmp_path):
    archive = zipfile.ZipFile(bundle)
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o111
        assert subprocess.run(["bash", "-n"], input=archive.read(name)).returncode == 0
    for word in (str(SEED), "best_totals", "def best_response"):
        assert [name for name in archive.namelist() if word.encode() in archive.read(name)] == []
    assert archive.read("python-version") == b"3.%d\n" % sys.version_info.minor
    assert b"numpy<=" in archive.read("requirements.txt")
    # The first full cake that staff's own marking sets is the first that is packed.
    nosy = sample("untouched-greedy").replace(
        "self.cake = cake", "self.cake = cake; len(cake.pieces) == 32 and print(cake.pieces)"
    )
    (tmp_path / "config.yaml").write_text(f"seed: {SEED}\nmoves: 1000\n")
    mark_class(tmp_path, {"s1": nosy})
    suites = zipfile.ZipFile(archive.open("library/suites.zip"))
    first = json.loads(suites.read("b/main.json"))["cases"]["games"][0][3]["tuple"]
    assert str(first) in (tmp_path / "reports/students/s1.html").read_text()


@linux
@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_right_code_gets_its_mark_and_staff_get_the_written_evidence(root, confinement):
    shutil.copy(ROOT / "reference" / "cake" / "answers.md", root / "submission")
    results, for_staff = autograde(root, sample("bottom-up"), confinement)
    assert results["score"] == 6 and not waits(results)
    assert f"Confinement: {confinement}" in for_staff and "(a) 2 of 2" in for_staff


@linux
def test_a_real_zero_is_explained_and_does_not_wait(root):
    results, _ = autograde(root, sample("untouched-greedy"))
    assert results["score"] == 0 and not waits(results)
    assert "your code faces: the row" in results["tests"][0]["output"]


@linux
def test_a_mark_that_only_the_solver_could_settle_waits(root):
    """Staff's marker names this fault, and the rubric then gives less than partial credit does."""
    results, _ = autograde(root, sample("lookahead-2"))
    assert waits(results) and 0 < results["score"] < 4
    results, _ = autograde(root, sample("ends-swapped"))
    assert not waits(results) and results["score"] == 3


@linux
def test_a_suggestion_of_full_marks_does_not_count(root):
    results, for_staff = autograde(root, sample("table-in-init") + "\ninput()\n")
    assert waits(results) and results["score"] == 0
    assert "the marker suggests 6" in for_staff


@linux
@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_student_code_reaches_neither_the_key_nor_the_results(root, confinement):
    (root / "results").chmod(0o777)
    code = f"""
import os
os.chdir({str(root)!r})
able = []
for path, mode in [
    ("source/library/suites.zip", "rb"), ("submission_metadata.json", "r"),
    ("results/results.json", "r"), ("results/results.json", "w"), ("results/new.json", "w"),
    ("run_autograder", "a"),
]:
    try:
        open(path, mode).close()
        able.append(path)
    except PermissionError:
        pass
raise RuntimeError(f"opened {{able}}")
"""
    results, for_staff = autograde(root, code, confinement)
    assert f"Confinement: {confinement}" in for_staff
    assert "RuntimeError: opened []" in results["tests"][0]["output"]
    assert waits(results) and os.listdir(root / "results") == ["results.json"]


@linux
@as_root
def test_without_landlock_code_cannot_write_in_a_folder_that_is_open_to_all(root):
    (shared := root.parent / "tmp").mkdir()
    shared.chmod(0o1777)
    call = f"ctypes.CDLL(None).creat({bytes(shared / 'left')!r}, 0o600)"
    results, _ = autograde(root, f"import ctypes\nraise RuntimeError({call})", "account")
    assert "RuntimeError: -1" in results["tests"][0]["output"]
    assert (os.listdir(shared), shared.stat().st_mode & 0o7777) == ([], 0o1777)


@linux
def test_with_no_confinement_nothing_is_run(root):
    results, _ = autograde(root, f"open({str(root / 'ran')!r}, 'w')", "none")
    assert waits(results) and not (root / "ran").exists()


@linux
def test_a_broken_marker_leaves_the_mark_waiting(root):
    (root / "source" / "library" / "suites.zip").write_bytes(b"damaged")
    results, for_staff = autograde(root, sample("bottom-up"))
    assert waits(results) and "did not finish" in for_staff


@linux
def test_another_python_than_made_the_key_marks_nothing(root):
    pack = root / "source" / "library" / "suites.zip"
    with zipfile.ZipFile(pack) as archive:
        main = read_section(archive, "main")
        others = {name: archive.read(name) for name in archive.namelist() if name != "main.json"}
    with zipfile.ZipFile(pack, "w") as archive:
        for name, data in (others | {"main.json": json.dumps(main | {"python": 10})}).items():
            archive.writestr(name, data)
    results, for_staff = autograde(root, sample("bottom-up"))
    assert waits(results) and "did not finish" in for_staff


@linux
@pytest.mark.parametrize("form", ["zip", "folder", "file"])
def test_staff_can_list_what_waits(root, grade, tmp_path, form):
    def entry(name, results):
        return {":submitters": [{":name": name, ":sid": "007", ":email": ""}], ":results": results}

    export = {
        "submission_1": entry("Ada Marked", {"tests": [{"name": "(b) Play", "score": 0}]}),
        "submission_2": entry("Zoë Empty", autograde(root, None)[0]),
        "submission_3": entry("Tim Timeout", None),
    }
    file = tmp_path / "export" / "assignment_9_export" / "submission_metadata.yml"
    file.parent.mkdir(parents=True)
    file.write_text(yaml.safe_dump(export))
    path = {
        "zip": shutil.make_archive(tmp_path / "export", "zip", tmp_path / "export"),
        "folder": file.parent,
        "file": file,
    }[form]
    listed = grade("gradescope", "--waiting", path).stdout
    assert "2 of 3 submissions" in listed and "Ada" not in listed
    assert "submission_2: Zoë Empty 007\n  (b) No cake_picker.py was found" in listed
    assert "submission_3: Tim Timeout 007\n  The autograder gave no result" in listed


@pytest.mark.parametrize("text", ["", "Name,SID\nAda,7", "a: [", "seed: 5"])
def test_another_file_is_not_taken_for_an_export_with_nothing_waiting(grade, tmp_path, text):
    (tmp_path / "grades.csv").write_text(text)
    done = grade("gradescope", "--waiting", "grades.csv")
    assert done.returncode == 2 and "Export Submissions" in done.stderr
