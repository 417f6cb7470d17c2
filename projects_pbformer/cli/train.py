"""``pbformer train``: ``train_net.py`` for an installed package."""

import typer

from ..errors import needs_torch

# Detectron2's own parser reads the arguments, and prints the help.
OPTIONS = {
    "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
    "add_help_option": False,
}


def command(context: typer.Context) -> None:
    """Train or evaluate a config, with Detectron2's usual flags."""
    with needs_torch("pbformer train"):
        from ..engine.program import main
    main(context.args)
