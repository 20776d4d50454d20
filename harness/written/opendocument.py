"""Reads an OpenDocument text, with its tables, formulas and automatic numbering."""

from xml.etree.ElementTree import Element

from harness.written.document import Document, list_number, raised, table_line
from harness.written.zipped_xml import ZippedXml

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_UNSEEN = ("tracked-changes", "annotation", "note", "table-of-content", "desc", "title")


class _Reader:
    def __init__(self, package: ZippedXml, *roots: Element) -> None:
        self.package = package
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

    def text(self, element: Element) -> str:
        look = self.looks.get(element.get("style-name"), {})
        if element.tag in _UNSEEN or look.get("text-line-through-style", "none") != "none":
            return ""
        match element.tag:
            case "p":
                return self._inside(element) + "\n"
            case "h":
                depth = min(6, int(element.get("outline-level", "1")))
                return f"{'#' * depth} {self._inside(element)}\n"
            case "span" if look.get("text-position", "0")[:2] not in ("0", "0%") and not look[
                "text-position"
            ].startswith(("sub", "-")):
                return raised(self._inside(element))
            case "list":
                return self._list(element)
            case "table-row":
                return table_line([self._inside(cell) for cell in element])
            case "object":
                folder = element.get("href", "").removeprefix("./").rstrip("/")
                return _formula(self.package.optional(f"{folder}/content.xml"))
            case tag:
                return _SPACES.get(tag) or self._inside(element)


def _between(text: str | None) -> str:
    """Line breaks in the XML are only its layout."""
    return "" if not text or (text.isspace() and "\n" in text) else text.replace("\n", " ")


def _formula(element: Element) -> str:
    if element.tag == "annotation" or element.tag.startswith("document"):
        return ""
    parts = [_formula(child) for child in element]
    if element.tag == "msup" and len(parts) == 2:
        return parts[0] + raised(parts[1])
    return (element.text or "").strip() + ("/" if element.tag == "mfrac" else "").join(parts)


def read_opendocument(data: bytes) -> Document:
    package = ZippedXml(data)
    content = package.root("content.xml")
    reader = _Reader(package, package.optional("styles.xml"), content)
    drawn = ("image", "custom-shape", "path", "polyline")
    pictures = any(
        element.tag in drawn and "ObjectReplacements" not in element.get("href", "")
        for element in content.iter()
    )
    return Document("".join(map(reader.text, content.findall("body"))), pictures=pictures)
