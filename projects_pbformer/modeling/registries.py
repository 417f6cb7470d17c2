"""The parts that a config can swap. Each is called as ``Part(cfg, ...)``."""

from typing import Any

from detectron2.utils.registry import Registry

from ..errors import UserError

FUSION_REGISTRY = Registry("MODEL.FUSION.NAME")
HEAD_REGISTRY = Registry("MODEL.PB_HEAD.NAME")
ENCODER_REGISTRY = Registry("MODEL.PB_HEAD.ENCODER")
QUERIES_REGISTRY = Registry("MODEL.PB_HEAD.QUERIES")
DECODER_REGISTRY = Registry("MODEL.PB_HEAD.DECODER")
SHAPE_REGISTRY = Registry("MODEL.SHAPE.NAME")
SECOND_LOOK_REGISTRY = Registry("MODEL.SECOND_LOOK.NAME")


def build(registry: Registry, name: str, *arguments: Any) -> Any:
    if name not in registry:
        known = ", ".join(sorted(known for known, _ in registry))
        raise UserError(f"the config names the part {name!r}, which isn't one of {known}")
    return registry.get(name)(*arguments)
