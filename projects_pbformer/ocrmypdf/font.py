"""A font with no ink, in which any character is one em wide and can be copied as itself."""

from functools import cache
from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Name, Object, Pdf

ASCENT = 0.8
"""The share of a line's height that is above the baseline."""

_EM, _NAME = 1000, "PBFormerInvisible"
_TOP, _BOTTOM = round(ASCENT * _EM), round((ASCENT - 1) * _EM)
_PER_SECTION = 100  # the most that one section of a CMap may hold


class Font:
    """It gives codes to characters as they come."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}

    def encode(self, text: str) -> str:
        return "".join(f"{self._codes.setdefault(c, len(self._codes) + 1):04x}" for c in text)

    def embed(self, pdf: Pdf) -> Object:
        name = Name(f"/{_NAME}")
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            Flags=5,  # monospaced, and in no standard encoding
            FontBBox=[0, _BOTTOM, _EM, _TOP],
            Ascent=_TOP,
            Descent=_BOTTOM,
            CapHeight=_TOP,
            ItalicAngle=0,
            StemV=80,
            FontFile2=pdf.make_stream(_program(), Length1=len(_program())),
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=name,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=pdf.make_indirect(descriptor),
            DW=_EM,
            CIDToGIDMap=pdf.make_stream(b"\0\1" * (len(self._codes) + 1)),
        )
        font = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type0,
            BaseFont=name,
            Encoding=Name("/Identity-H"),
            DescendantFonts=[pdf.make_indirect(glyphs)],
            ToUnicode=pdf.make_stream(self._to_unicode().encode()),
        )
        return pdf.make_indirect(font)

    def _to_unicode(self) -> str:
        pairs = [f"<{code:04x}> <{c.encode('utf-16-be').hex()}>" for c, code in self._codes.items()]
        sections = (pairs[i : i + _PER_SECTION] for i in range(0, len(pairs), _PER_SECTION))
        return "\n".join(
            [
                "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
                "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
                "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
                "1 begincodespacerange <0000> <ffff> endcodespacerange",
                *("\n".join([f"{len(each)} beginbfchar", *each, "endbfchar"]) for each in sections),
                "endcmap CMapName currentdict /CMap defineresource pop end end",
            ]
        )


@cache
def _program() -> bytes:
    """TrueType. Its glyph is two points that enclose nothing: PDFium highlights a glyph's box."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, _BOTTOM))
    pen.lineTo((_EM, _TOP))
    pen.closePath()
    names, glyph, builder = [".notdef", "blank"], pen.glyph(), FontBuilder(_EM, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({})
    builder.setupGlyf(dict.fromkeys(names, glyph))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (_EM, 0)))
    builder.setupHorizontalHeader(ascent=_TOP, descent=_BOTTOM)
    builder.setupNameTable({"familyName": _NAME, "styleName": "Regular", "psName": _NAME})
    builder.setupPost()
    builder.save(file := BytesIO())
    return file.getvalue()
