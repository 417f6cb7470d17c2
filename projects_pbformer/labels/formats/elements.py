"""XML, with the line of each element for messages."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ..files import BadRecord


def element_lines(lines: Iterable[str | bytes]) -> dict[Element, int]:
    """Every element of a file, in order and without its namespace, with the line that it is on."""
    parser: XMLPullParser = XMLPullParser(["start"])
    found: dict[Element, int] = {}
    try:
        for number, line in enumerate(lines, 1):
            parser.feed(line)
            found |= {e[-1]: number for e in parser.read_events() if isinstance(e[-1], Element)}
        parser.close()
        found |= {e[-1]: number for e in parser.read_events() if isinstance(e[-1], Element)}
    except ParseError as error:
        raise BadRecord(f"not XML: {str(error).partition(':')[0]}", error.position[0]) from None
    except (LookupError, ValueError):
        raise BadRecord("its encoding can't be read; save the file as UTF-8", 1) from None
    for element in found:
        element.tag = element.tag.rpartition("}")[2]
    return found
