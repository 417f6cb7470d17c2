"""One small reader for each file format. To add one, write a Format and list it here."""

from .alto import ALTO
from .art import ART
from .base import Format
from .coco import COCO, COCO_RESULTS
from .ctw1500 import CTW1500, CTW1500_XML
from .detect import DETECT
from .label_studio import LABEL_STUDIO
from .labelme import LABELME
from .mlt import MLT
from .mmocr import MMOCR
from .msra_td500 import MSRA_TD500
from .paddleocr import PADDLEOCR
from .pdf import PDF
from .point_lists import DETECTED_POINTS, POINTS, POINTS_YX
from .total_text import TOTAL_TEXT
from .total_text_mat import TOTAL_TEXT_MAT

# A file is of the first format that recognises it.
_IN_ORDER = (
    *(PDF, TOTAL_TEXT_MAT, MSRA_TD500, CTW1500_XML, ALTO),
    *(COCO, COCO_RESULTS, MMOCR, LABELME, LABEL_STUDIO, ART, DETECT),
    *(TOTAL_TEXT, PADDLEOCR, CTW1500, MLT, POINTS, POINTS_YX),
)
FORMATS = {each.name: each for each in _IN_ORDER}
DETECTION_FORMATS = FORMATS | {POINTS.name: DETECTED_POINTS}

__all__ = ["DETECTION_FORMATS", "FORMATS", "Format"]
