"""Reads an OpenDocument text, with its tables, formulas, notes, comments and list numbering."""

from xml.etree.ElementTree import Element

from harness.intake.list_numbers import list_number
from harness.written.document import EMBEDDED, Document, Row, raised
from harness.written.zipped_xml import ZippedXml

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_SKIPPED = ("tracked-changes", "table-of-content", "desc", "title", "binary-data")
_DRAWN = (
    *("image", "custom-shape", "path", "polyline", "polygon", "regular-polygon", "rect", "line"),
    *("circle", "ellipse", "connector", "measure", "caption", "scene"),
)
_EMBEDDED = ("object-ole", "plugin", "applet", "floating-frame", "control", "section-source")


class _Reader:
    def __init__(self, package: ZippedXml, row: Row, *roots: Element) -> None:
        self.package, self.row = package, row
        self.looks = {
            style.get("name"): look.attrib
            for root in roots
            for style in root.findall("*/style")
            for look in style.findall("text-properties")
        }
        self.lists = {
            (style.get("name", ""), level.get("level")): level.attrib
            for root in roots
            for style in root.findall("*/list-style")
            for level in style
        }
        self.counts: dict[tuple[str, int], int] = {}
        self.within: tuple[str, int] = ("", 0)  # the list style and depth being read
        self.pending: list[Element] = []  # the paragraphs of notes that are yet to be read
        self.in_row = False
        self.other_objects = False  # it met one that is no formula, such as a spreadsheet

    def _list(self, element: Element) -> str:
        outer = self.within
        here = self.within = element.get("style-name", outer[0]), outer[1] + 1
        level = self.lists.get((here[0], str(here[1])), {})
        if not (element.get("continue-numbering") == "true" or element.get("continue-list")):
            self.counts.pop(here, None)
        lines = []
        for item in element:
            marker = ""
            if item.tag == "list-item" and len(item) and item[0].tag != "list":
                following = self.counts.get(here, int(level.get("start-value", "1")[:6]) - 1) + 1
                self.counts[here] = int(item.get("start-value", "")[:6] or following)
                number = list_number(self.counts[here], level.get("num-format", ""))
                shown = level.get("num-prefix", "")[:20] + number + level.get("num-suffix", "")[:20]
                marker = f"{shown} " if level.get("num-format") else "- "
            lines.append(marker + self._inside(item).lstrip("# "))
        self.within = outer
        return "".join(lines)

    def _inside(self, element: Element) -> str:
        pieces = [self.text(child) + _between(child.tail) for child in element]
        return _between(element.text) + "".join(pieces)

    def _line(self, text: str) -> str:
        """Notes follow their paragraph or table row, so that they break no list or formula."""
        if self.in_row:
            return text
        notes, self.pending = self.pending, []
        return text + "".join(map(self.text, notes))

    def _object(self, element: Element) -> str:
        folder = element.get("href", "").removeprefix("./").rstrip("/")
        content = element[0] if len(element) else self.package.optional(f"{folder}/content.xml")
        self.other_objects |= content.tag != "math"
        return _formula(content) if content.tag == "math" else ""

    def text(self, element: Element) -> str:
        look = self.looks.get(element.get("style-name"), {})
        if element.tag in _SKIPPED or look.get("text-line-through-style", "none") != "none":
            return ""
        position = look.get("text-position", "0")
        match element.tag:
            case "p":
                return self._line(self._inside(element) + "\n")
            case "h":
                depth = min(6, int(element.get("outline-level", "1")))
                return self._line(f"{'#' * depth} {self._inside(element)}\n")
            case "note" | "annotation":  # without the note's number, or the comment's author
                self.pending += [e for e in element if e.tag in ("note-body", "p", "list")]
                return ""
            case "span" if position != "0" and not position.startswith(("0%", "sub", "-")):
                return raised(self._inside(element))
            case "list":
                return self._list(element)
            case "table-row":
                outer, self.in_row = self.in_row, True
                cells = [self._inside(cell) for cell in element]
                self.in_row = outer
                return self._line(self.row(cells))
            case "object":
                return self._object(element)
            case tag:
                return _SPACES.get(tag) or self._inside(element)


def _between(text: str | None) -> str:
    """Line breaks in the XML are only its layout."""
    return "" if not text or (text.isspace() and "\n" in text) else text.replace("\n", " ")


def _formula(element: Element) -> str:
    if element.tag == "annotation":
        return ""
    parts = [_formula(child) for child in element]
    if element.tag == "msup" and len(parts) == 2:
        return parts[0] + raised(parts[1])
    return (element.text or "").strip() + ("/" if element.tag == "mfrac" else "").join(parts)


def read_opendocument(data: bytes, row: Row) -> Document:
    package = ZippedXml(data)
    content = package.root("content.xml")
    styles = package.optional("styles.xml")
    reader = _Reader(package, row, styles, content)
    # Headers and footers go first, where they fall under no part's label.
    shown = [*styles.findall("master-styles"), *content.findall("body")]
    text = "".join(map(reader.text, shown))
    tags = {
        element.tag
        for root in shown
        for element in root.iter()
        if "ObjectReplacements" not in element.get("href", "")  # an object's preview
    }
    gaps = (EMBEDDED,) if reader.other_objects or tags.intersection(_EMBEDDED) else ()
    return Document(text, pictures=not tags.isdisjoint(_DRAWN), gaps=gaps)
