"""Answers in each file format, and files that are damaged or made to be costly."""

import io
import json
import sys
import zipfile
import zlib

import pytest
from conftest import ROOT, SAMPLES, needs_posix
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.model.folder import load_assignment
from harness.model.records import Findings, Growth
from harness.model.submission import Code, Submission
from harness.written import extract
from harness.written.answers import read_answers

CAKE = load_assignment(ROOT / "reference" / "cake")
QUADRATIC = Findings("optimal", "", growth=Growth("polynomial", (), 1.9, repeats=True))
EVERY = "Try every piece as the first one, solve the rest as before and keep the best."
TEXT = f"(a) 7 – 9 – 6 – 5 – 6\n(c) It’s O(n²)\n(d) {EVERY}\n"


def read(files, unread=False):
    data = {name: v.encode() if isinstance(v, str) else v for name, v in files.items()}
    code = Code({name: source for name, source in data.items() if name.endswith(".py")})
    submission = Submission("s1", "s1", data, {"cake_picker.py": code}, unread=unread)
    return read_answers(submission, CAKE, {"b": QUADRATIC})


def assert_all_read(answers):
    assert (answers["a"].share, answers["a"].example) == (1, (7, 9, 6, 5, 6)), answers["a"]
    assert answers["c"].share == 1, answers["c"]
    assert " ".join(answers["d"].text.split()).strip("| ") == EVERY, answers["d"]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def docx(body, numbering="", prolog="", parts=(), **options):
    spaces = 'xmlns:w="urn:w" xmlns:m="urn:m"'
    members = {
        "word/document.xml": f"{prolog}<w:document {spaces}><w:body>{body}</w:body></w:document>",
        "word/numbering.xml": f"<w:numbering {spaces}>{numbering}</w:numbering>",
    }
    members |= {
        f"word/{name}.xml": f"<w:x {spaces}>{xml}</w:x>" for name, xml in dict(parts).items()
    }
    return zipped(members, **options)


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def pdf(*streams):
    """A file with one page for each content stream."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(streams)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]>>" % kids]
    for stream in map(zlib.compress, streams):
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources%s/Contents %d 0 R>>" % (font, len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return data + table + b"trailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(data)


def page(*lines):
    shown = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
    return f"BT /F 12 Tf 50 700 Td {shown} ET ".encode()


def assert_unreadable(files, reason):
    for answer in read(files).values():
        assert (answer.status, answer.share, answer.settled) == ("unreadable", None, False)
        assert reason in answer.evidence
        assert answer.source in files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_as_it_is_saved(encoding, ending):
    assert_all_read(read({"ANSWERS.TXT": TEXT.replace("\n", ending).encode(encoding)}))


def test_word_numbering_tables_and_equations():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%1)"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0">'
        '<w:startOverride w:val="3"/></w:lvlOverride></w:num>'
    )

    def item(number, runs):
        return f'<w:p><w:pPr><w:numPr><w:numId w:val="{number}"/></w:numPr></w:pPr>{runs}</w:p>'

    cells = "".join(f"<w:tc><w:p>{run(piece)}</w:p></w:tc>" for piece in "79656")
    gone = run("5 9 5 5 5", "<w:strike/>") + f"<w:del>{run('5 6 5 5 5')}</w:del>"
    power = f"<m:sSup><m:e>{run('n')}</m:e><m:sup>{run(2)}</m:sup></m:sSup>"
    equation = f"<m:oMath>{run('O')}<m:d><m:e>{power}</m:e></m:d></m:oMath>"
    body = item(1, gone) + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    body += item(2, equation) + item(2, run(EVERY))
    assert_all_read(read({"a.docx": docx(body, numbering)}))


def test_opendocument_numbering_tables_and_formulas():
    cells = "".join(f"<t:table-cell><t:p>{piece}</t:p></t:table-cell>" for piece in "79656")
    formula = '<t:frame><t:object t:href="./Object 1"/></t:frame>'
    items = "".join(f"<t:list-item><t:p>{x}</t:p></t:list-item>" for x in ("Code", formula, EVERY))
    content = (
        '<t:document-content xmlns:t="urn:t"><t:automatic-styles><t:list-style t:name="L">'
        '<t:list-level-style-number t:level="1" t:num-format="a" t:num-suffix=")"/>'
        "</t:list-style></t:automatic-styles><t:body>"
        '<t:list t:style-name="L"><t:list-item><t:p>Row:</t:p></t:list-item></t:list>'
        f"<t:table><t:table-row>{cells}</t:table-row></t:table>"
        f'<t:list t:style-name="L" t:continue-numbering="true">{items}</t:list>'
        "</t:body></t:document-content>"
    )
    math = "<math><mi>O</mi><mo>(</mo><msup><mi>n</mi><mn>2</mn></msup><mo>)</mo></math>"
    assert_all_read(read({"a.odt": zipped({"content.xml": content, "Object 1/content.xml": math})}))


@pytest.mark.parametrize("name", ["a.rtf", "saved by TextEdit.txt"])
def test_rtf(name):
    text = (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}{\listtext a)\tab}{\strike 5 9 5 5 5}\par "
        r"\trowd 7\cell 9\cell 6\cell 5\cell 6\cell\row {\listtext c)\tab}O(n{\super 2})\par "
    )
    assert_all_read(read({name: f"{text}d) {EVERY}}}"}))


@pytest.mark.parametrize(
    "html",
    [
        "<!DOCTYPE html><html><head><title>a) 1 5 2</title></head><body><p dir='ltr'>(a)&nbsp;"
        f"7,&nbsp;9, <b>6</b>, 5, 6<br>(c) O(n<sup>2</sup>)</p><p>(d) {EVERY}</p></body></html>",
        '<ol style="list-style-type: lower-alpha"><li><s>5 9 5 5 5</s><table><tr><td><p>7</p><td>9'
        f"<td>6<td>5<td>6</table><li>Code<li><p>\\(O(n^2)\\)</p><li>{EVERY}</ol>",
        f"<h3>Part A</h3><pre>7 9 6 5 6\n\nPart C\nO(n&sup2;)</pre><h3>Part D</h3>{EVERY}",
    ],
)
def test_online_text(html):
    assert_all_read(read({"onlinetext.html": html}))


def test_the_self_check_page_is_not_an_answer():
    template = ROOT / "harness" / "reports" / "templates" / "page.html"
    report = template.read_text(encoding="utf-8") + "<p>(a) 7 9 6 5 6</p>"
    assert read({"report.html": report})["a"].status == "absent"


def test_notebook_cells():
    cells = [
        ("markdown", ["## Part a"]),
        ("markdown", ["7 9 6 5 6"]),
        ("code", ["demo = [5, 9, 5, 5, 5]\n", "# (c) O(n^2)"]),
        ("markdown", f"## Part d\n{EVERY}"),
    ]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in cells]}
    assert_all_read(read({"a.ipynb": json.dumps(notebook)}))


def test_a_notebook_of_format_3():
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Part a"]},
        {"cell_type": "markdown", "source": ["7 9 6 5 6\n", f"(d) {EVERY}"]},
        {"cell_type": "code", "input": ["# (c) O(n^2)"], "outputs": []},
    ]
    notebook = {"nbformat": 3, "metadata": {}, "worksheets": [{"cells": cells}]}
    assert_all_read(read({"a.ipynb": json.dumps(notebook)}))


def test_pdf_pages_and_a_wrapped_row():
    first = page(
        "a. " + "The computer faces the following pieces of the cake, in order: 7 9", "6 5 6"
    )
    assert_all_read(read({"a.pdf": pdf(first, page("c. O(n2)", f"d. {EVERY}"))}))


@pytest.mark.parametrize(
    "files",
    [
        {"a.docx": docx(f"<w:p>{run('Part A')}</w:p><w:p><w:r><w:drawing/></w:r></w:p>")},
        {"a.md": "## (a)\n![my working](working.png)"},
        {"onlinetext.html": "<p>(a)</p><img src='working.png'>"},
        {"a.pdf": pdf(page("Part A") + b"1 2 3 4 5 6 c " * 400)},
        {"IMG_1.jpg": b"\xff\xd8\xff", "p.py": "x = 1"},
    ],
)
def test_a_picture_may_be_the_answer(files):
    assert_unreadable(files, "picture")


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("a.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", lambda: pdf(*[page("x")] * 41), "40 pages"),
        ("a.rtf", lambda: rb"{\rtf1 (a) 7 9 6 5 6", "cut short"),
        ("a.docx", lambda: docx("<w:p/>")[:-30], "damaged"),
        ("a.docx", lambda: docx(" " * 9_000_000), "8 MB"),
        ("a.docx", lambda: docx("<w:p/>" * 200_001), "XML elements"),
        ("a.docx", lambda: docx("<w:p>" * 9000 + "</w:p>" * 9000), "damaged"),
        ("a.docx", lambda: docx(run("&e;"), prolog='<!DOCTYPE d [<!ENTITY e "x">]>'), "entities"),
        ("a.docx", lambda: docx("<w:p/>", method=zipfile.ZIP_BZIP2), "compressed"),
        ("a.odt", lambda: zipped({"mimetype": "x"}), "damaged"),
        ("a.ipynb", lambda: b"[" * 100_000, "damaged"),
        ("a.txt", lambda: b"a" * 1_000_001, "1 MB"),
        ("a.txt", lambda: b"a " * 100_001, "200,000 characters"),
        ("a.txt", lambda: bytes(range(256)), "not text"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0", "type"),
    ],
)
def test_damaged_and_costly_files_wait(name, make, reason):
    assert_unreadable({name: make()}, reason)


@needs_posix
def test_a_pdf_that_takes_too_long_waits(monkeypatch):
    monkeypatch.setattr(extract, "MOST_SECONDS", 1)
    assert_unreadable({"a.pdf": pdf(page("x") + b"(x) Tj " * 3_000_000)}, "more time or memory")


def odt(body, **members):
    content = f'<t:document-content xmlns:t="urn:t"><t:body>{body}</t:body></t:document-content>'
    return zipped({"content.xml": content} | {f"{n}/content.xml": x for n, x in members.items()})


def test_word_notes_and_comments_belong_to_the_part_that_refers_to_them():
    said = {"footnote": ("a", "7 9 6 5 6"), "endnote": ("c", "O(n^2)"), "comment": ("d", EVERY)}
    body, parts = "", {"header1": f"<w:p>{run('Ada Example')}</w:p>"}
    for kind, (label, text) in said.items():
        body += f'<w:p>{run(f"({label})")}<w:r><w:{kind}Reference w:id="2"/></w:r></w:p>'
        parts[f"{kind}s"] = f'<w:{kind} w:id="2"><w:p>{run(text)}</w:p></w:{kind}>'
    assert_all_read(read({"a.docx": docx(body, parts=parts)}))


def test_opendocument_notes_and_comments_do_not_break_the_text_around_them():
    def note(text):
        body = f"<t:note-body><t:p>{text}</t:p></t:note-body>"
        return f"<t:note><t:note-citation>1</t:note-citation>{body}</t:note>"

    comment = f"<t:annotation><t:creator>Ada</t:creator><t:p>{EVERY}</t:p></t:annotation>"
    lines = f"(a) 7 9{note('It gets 18, not 19.')} 6 5 6", f"(c){note('O(n^2)')}", f"(d){comment}"
    answers = read({"a.odt": odt("".join(f"<t:p>{line}</t:p>" for line in lines))})
    assert_all_read(answers)
    assert answers["a"].settled


@pytest.mark.parametrize("picture", [rb"{\pict\pngblip\bin6 }{{\{}}", rb"{\pict\bin9 \bin99 }}}"])
def test_rtf_with_raw_bytes_in_a_picture(picture):
    text = rb"{\rtf1 (a) 7 9 6 5 6\par %s (c) O(n^2)\par (d) %s}" % (picture, EVERY.encode())
    assert_all_read(read({"a.rtf": text}))


WRONG = "(a) 5 9 5 5 5. (c) Just O(n)."
_WORD = f"<w:p>{run(WRONG)}</w:p>"
_CELLS = [{"cell_type": "markdown", "source": WRONG, "attachments": {"a.png": {}}}]
PARTLY_READ = {
    "picture.docx": docx(f"{_WORD}<w:drawing/>"),
    "chunk.docx": docx(f"{_WORD}<w:altChunk/>"),
    "header.docx": docx(_WORD, parts={"header1": "<w:pict/>"}),
    "sheet.odt": odt(f'<t:p>{WRONG}<t:object t:href="o"/></t:p>', o="<document-content/>"),
    "ole.odt": odt(f"<t:p>{WRONG}<t:object-ole/></t:p>"),
    "shape.odt": odt(f"<t:p>{WRONG}<t:ellipse/></t:p>"),
    "footnote.rtf": rf"{{\rtf1 {WRONG}{{\footnote More}}}}",
    "blank-page.pdf": pdf(page(WRONG), b"0 0 9 9 re f"),
    "cut.pdf": pdf(page(WRONG))[:-4],
    "cut.html": f"<html><p>{WRONG}",
    "embed.html": f"<p>{WRONG}<embed src='a.pdf'>",
    "reference.md": f"{WRONG}\n![working][1]",
    "attachment.ipynb": json.dumps({"cells": _CELLS}),
}


@pytest.mark.parametrize("name", PARTLY_READ)
def test_a_document_that_was_partly_read_never_leads_to_a_zero(name):
    answers = read({name: PARTLY_READ[name]})
    assert answers["a"].status == "invalid"
    assert all((a.share, a.group) == (None, "") and name in a.evidence for a in answers.values())


def test_only_a_hand_in_that_was_read_in_full_leads_to_a_zero():
    for unread, share in (False, 0), (True, None):
        assert {a.share for a in read({"a.pdf": pdf(page(WRONG))}, unread).values()} == {share}


def test_a_formula_used_over_and_over_counts_against_the_limit():
    content = "<d><body>" + '<object href="f"/>' * 9000 + "</body></d>"
    members = {
        "content.xml": content,
        "f/content.xml": f"<math>{'<mi>x</mi>' + ' ' * 500_000}</math>",
    }
    assert_unreadable({"a.odt": zipped(members)}, "limit")


def test_documents_past_the_limit_are_not_taken_for_absent():
    assert_unreadable({f"{number}.txt": "" for number in range(13)}, "12 documents")


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert_unreadable(
        {"a.pdf": (SAMPLES / "answers/pdf" / "report.pdf").read_bytes()}, "package pypdf"
    )


WORDS = (
    "0~1~5~6~7~9~٣~1,000~7,5~.5~1e99~9^99~1/3~10^99~x~_~[~]~(~)~|~-~,~;~.~*~**~#~²~½~<sup>~"
    "\n~ ~ ~, ~7 9 6 5 6~8 5 9 5 5 5~\n(a) ~\n(c) ~\n3. ~human takes ~piece ~index ~first ~0th ~"
    "greedy takes ~O(~n~^~log~" + "9" * 70
).split("~")


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=40), st.sampled_from(["a.txt", "a.html", "a.py"]))
def test_any_text_gives_answers(words, name):
    answers = read({name: '"""\n(a) ' + "".join(words)})
    assert not answers["c"].settled and not answers["d"].settled
    assert not answers["a"].settled or answers["a"].status == "valid"
    assert "marker-error" not in {answer.status for answer in answers.values()}
    json.dumps([vars(answer) for answer in answers.values()], allow_nan=False)
