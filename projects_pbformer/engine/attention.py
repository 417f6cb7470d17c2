"""Pictures of CPA's attention maps, as in Figures 6 and 13."""

import cv2
import numpy as np
import torch
from detectron2.config import CfgNode
from numpy.typing import NDArray

from ..errors import UserError
from ..images import Pixels
from ..modeling import PBFormer
from ..modeling.fusions import CPA
from ..modeling.fusions import resize as resize_level
from ..runtime.backends.network import resize
from .models import load_model


@torch.no_grad()
def attention_maps(model: PBFormer, rgb: Pixels) -> NDArray[np.float32]:
    """(4, H, W): A1 to A4 of a resized image, averaged over channels. They add up to 1."""
    fusion = model.backbone.fusion
    images = model.preprocess([{"image": torch.tensor(rgb).permute(2, 0, 1)}])
    _, attention = fusion.attend(fusion.project(model.backbone.trunk(images)))
    maps = resize_level(attention.mean(dim=2), images.shape[2:])[:, 0, : len(rgb), : rgb.shape[1]]
    return maps.cpu().numpy()


def draw_attention(cfg: CfgNode, rgb: Pixels) -> Pixels:
    """The photo four times, under its attention maps in one scale of colours."""
    model = load_model(cfg)
    if not isinstance(model.backbone.fusion, CPA):
        raise UserError(f"{cfg.MODEL.WEIGHTS}: its fusion is {cfg.MODEL.FUSION.NAME}, not CPA")
    rgb = resize(rgb, cfg.INPUT.MIN_SIZE_TEST, cfg.INPUT.MAX_SIZE_TEST)
    maps = attention_maps(model, rgb)
    heat = (255 * (maps - maps.min()) / (np.ptp(maps) + 1e-12)).astype(np.uint8)
    panels = []
    for number, level in enumerate(heat, start=1):
        colours = cv2.cvtColor(cv2.applyColorMap(level, cv2.COLORMAP_INFERNO), cv2.COLOR_BGR2RGB)
        panel = cv2.addWeighted(rgb, 0.35, colours, 0.65, 0)
        font, white = cv2.FONT_HERSHEY_SIMPLEX, (255, 255, 255)
        panels.append(cv2.putText(panel, f"A{number}", (10, 34), font, 1, white, 2, cv2.LINE_AA))
    return np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])])
