"""The network and its loss. Importing this package registers every part with Detectron2.

Shapes:
    B: images in a batch          Q: queries          T: true texts
    L: pyramid levels             N: cells on all levels
    C: channels                   K: points a side    P: numbers in a shape

Coordinates are ``(x, y)`` in *network pixels*, those of the resized and padded image, unless a
name or a docstring says 0..1.
"""

from . import (
    backbone,
    deformable_decoder,
    dense_proposals,
    encoder,
    grid_decoder,
    iterative_decoder,
    queries,
    strip_transformer,
    tracer,
    two_stage_decoder,
)
from .fusions import Fusion
from .head import PBTransformerHead
from .meta_arch import PBFormer
from .registries import (
    DECODER_REGISTRY,
    ENCODER_REGISTRY,
    FUSION_REGISTRY,
    HEAD_REGISTRY,
    QUERIES_REGISTRY,
    SECOND_LOOK_REGISTRY,
    SHAPE_REGISTRY,
)
from .shapes import Shape

__all__ = [
    "DECODER_REGISTRY",
    "ENCODER_REGISTRY",
    "FUSION_REGISTRY",
    "HEAD_REGISTRY",
    "QUERIES_REGISTRY",
    "SECOND_LOOK_REGISTRY",
    "SHAPE_REGISTRY",
    "Fusion",
    "PBFormer",
    "PBTransformerHead",
    "Shape",
    "backbone",
    "deformable_decoder",
    "dense_proposals",
    "encoder",
    "grid_decoder",
    "iterative_decoder",
    "queries",
    "strip_transformer",
    "tracer",
    "two_stage_decoder",
]
