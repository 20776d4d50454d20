"""Reads a Word document, with its tables, equations, notes, comments and automatic numbering."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from harness.intake.list_numbers import list_number
from harness.written.document import EMBEDDED, Document, Row, raised
from harness.written.zipped_xml import ZippedXml

_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_SYMBOLS = {"F051": "Θ", "F071": "θ", "F04F": "O", "F0B4": "×", "F0E0": "→", "F0AE": "→"}
_SPACES = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = ("del", "moveFrom", "Fallback", "pPr", "rPr")
_PICTURES = ("drawing", "pict", "object", "contentPart")
_EMBEDDED = ("altChunk", "subDoc")
# Each kind has a file of its own, such as word/footnotes.xml. The text refers to one by its id.
_NOTES = ("footnote", "endnote", "comment")


def _value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", "true")


def _list_of(properties: Element | None) -> tuple[str, int] | None:
    """The list that a paragraph or style belongs to, and its depth there."""
    name = _value(properties, "numPr/numId")
    return (name, int(_value(properties, "numPr/ilvl", "0"))) if name else None


class _Reader:
    def __init__(self, numbering: Element, styles: Element, notes: list[Element], row: Row) -> None:
        self.row = row
        self.notes = {(f"{note.tag}Reference", note.get("id")): note for note in notes}
        self.pending: list[Element] = []  # notes that were referred to and are yet to be read
        self.in_row = False
        self.styles = {style.get("styleId"): _list_of(style.find("pPr")) for style in styles}
        shapes = {
            shape.get("abstractNumId"): {level.get("ilvl"): level for level in shape[:20]}
            for shape in numbering.findall("abstractNum")
        }
        self.levels: dict[str, dict[str | None, Element]] = {}
        self.restarts: dict[tuple[str, int], str] = {}
        self.shape_of: dict[str, str] = {}
        for entry in numbering.findall("num"):
            name = entry.get("numId", "")
            self.shape_of[name] = _value(entry, "abstractNumId")
            self.levels[name] = dict(shapes.get(self.shape_of[name], {}))
            for override in entry.findall("lvlOverride"):
                if (level := override.find("lvl")) is not None:
                    self.levels[name][override.get("ilvl")] = level
                if start := _value(override, "startOverride"):
                    self.restarts[name, int(override.get("ilvl", "0"))] = start
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        self.shown: dict[Element | None, tuple[str, str, str]] = {}

    def _level(self, name: str, depth: int) -> tuple[str, str, str]:
        """A list level's first number, its kind, and a pattern such as "(%1)"."""
        level = self.levels[name].get(str(depth))
        if level not in self.shown:
            kind = _value(level, "numFmt")
            pattern = "-" if kind == "bullet" else _value(level, "lvlText")[:40]
            self.shown[level] = _value(level, "start", "1")[:6], _KINDS.get(kind, "1"), pattern
        return self.shown[level]

    def _marker(self, name: str, depth: int) -> str:
        if name not in self.levels or depth > 8:
            return ""
        counts = self.counts[self.shape_of[name]]
        start, _, pattern = self._level(name, depth)
        restart = self.restarts.pop((name, depth), None)
        counts[depth] = int(restart[:6]) if restart else counts.get(depth, int(start) - 1) + 1
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            return list_number(counts.get(at, 1), self._level(name, at)[1])

        return re.sub(r"%(\d)", number, pattern) + " "

    def _paragraph(self, element: Element) -> str:
        own = element.find("pPr")
        name = _value(own, "pStyle")
        in_list = _list_of(own) or self.styles.get(name)
        marker = self._marker(*in_list) if in_list else ""
        heading = re.fullmatch(r"Heading([1-6])", name)
        hashes = "#" * int(heading[1]) + " " if heading else ""
        return f"{hashes}{marker}{self._inside(element)}\n"

    def _with_notes(self, text: str) -> str:
        """Notes follow their paragraph or table row, so that they break no list or formula."""
        notes, self.pending = self.pending, []
        return text + "".join(map(self._inside, notes))

    def _run(self, element: Element) -> str:
        style = element.find("rPr")
        hidden = (_value(style, name, "0") for name in ("strike", "dstrike", "vanish"))
        if any(value not in ("0", "false", "off") for value in hidden):
            return ""
        text = self._inside(element)
        return raised(text) if _value(style, "vertAlign") == "superscript" else text

    def _inside(self, element: Element) -> str:
        return "".join([self.text(child) for child in element])

    def _each(self, element: Element, *tags: str) -> list[str]:
        return [self._inside(child) for child in element if child.tag in tags]

    def text(self, element: Element) -> str:
        match element.tag:
            case "t":
                return element.text or ""
            case "p":
                text = self._paragraph(element)
                return text if self.in_row else self._with_notes(text)
            case "r":
                return self._run(element)
            case "tr":
                outer, self.in_row = self.in_row, True
                cells = self._each(element, "tc", "sdt")
                self.in_row = outer
                return self._with_notes(self.row(cells))
            case "footnoteReference" | "endnoteReference" | "commentReference":
                if (note := self.notes.pop((element.tag, element.get("id")), None)) is not None:
                    self.pending.append(note)
                return ""
            case "sym":
                return _SYMBOLS.get(element.get("char", "").upper(), " ")
            case "sup":
                return raised(self._inside(element))
            case "f":
                return "/".join(self._each(element, "num", "den"))
            case "mr":
                return " ".join(self._each(element, "e")) + "\n"
            case "d":
                inside = (_value(element, "dPr/sepChr")[:1] or ",").join(self._each(element, "e"))
                opening = _value(element, "dPr/begChr", "(")
                return opening + inside + _value(element, "dPr/endChr", ")")
            case tag if tag in _SKIPPED:
                return ""
            case tag:
                return _SPACES.get(tag) or self._inside(element)


def read_word(data: bytes, row: Row) -> Document:
    package = ZippedXml(data)
    # Word for the web calls it document2.xml.
    body = package.root(min(n for n in package.names if re.fullmatch(r"word/document\d?\.xml", n)))
    margins = [
        package.root(name)
        for name in sorted(package.names)
        if re.fullmatch(r"word/(?:header|footer)\d*\.xml", name)
    ]
    notes = [note for kind in _NOTES for note in package.optional(f"word/{kind}s.xml")]
    numbering, styles = package.optional("word/numbering.xml"), package.optional("word/styles.xml")
    # Headers and footers go first, where they fall under no part's label.
    text = "".join(map(_Reader(numbering, styles, notes, row).text, [*margins, body]))
    tags = {element.tag for root in (*margins, body, *notes) for element in root.iter()}
    gaps = (EMBEDDED,) if tags.intersection(_EMBEDDED) else ()
    return Document(text, pictures=not tags.isdisjoint(_PICTURES), gaps=gaps)
