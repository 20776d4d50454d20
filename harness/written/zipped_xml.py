"""Opens the XML inside a .docx or .odt file, within limits."""

import io
import zipfile
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from harness.written.document import CannotRead

MOST_XML_BYTES = 8_000_000  # unpacked, in all that is read of one file
MOST_ELEMENTS = 200_000


class _Builder(ElementTree.TreeBuilder):
    """Drops the prefix of each name."""

    elements = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.elements += 1
        if self.elements > MOST_ELEMENTS:
            raise CannotRead(f"is over the limit of {MOST_ELEMENTS:,} XML elements")
        local = {name.rpartition(":")[2]: value for name, value in attrs.items()}
        return super().start(tag.rpartition(":")[2], local)


class ZippedXml:
    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._bytes_left = MOST_XML_BYTES
        self.names = frozenset(self._archive.namelist())

    def root(self, name: str) -> Element:
        member = self._archive.getinfo(name)
        # zipfile cannot bound what the other methods unpack.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CannotRead("is compressed in a way that no word processor uses")
        with self._archive.open(member) as file:
            data = file.read(self._bytes_left + 1)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise CannotRead(f"unpacks to over the limit of {MOST_XML_BYTES // 1_000_000} MB")
        text = data.decode("utf-8-sig")
        if "<!DOCTYPE" in text or "\0" in text:
            raise CannotRead("declares XML entities, which are not read")
        # Namespaces stay unresolved: a long one would be copied into every name that uses it.
        builder = _Builder()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = builder.start
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.Parse(text, True)
        return builder.close()

    def optional(self, name: str) -> Element:
        return self.root(name) if name in self.names else Element("missing")
