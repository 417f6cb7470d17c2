"""The ``pbformer`` command. Each subcommand is a module here, loaded only when it is asked for."""

import io
import sys
from importlib import import_module

import typer

from ..errors import Interrupted, UserError

# A module's ``command`` is a Typer function, or a Typer app if it has subcommands of its own.
SUBCOMMANDS = (
    "detect",
    "read",
    "score",
    "convert",
    "inspect",
    "finetune",
    "train",
    "export",
    "synth",
    "attention",
    "characters",
)


def build_app(names: tuple[str, ...] = SUBCOMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Find and read text of any shape in photos and documents.")(lambda: None)
    for name in names:
        module = import_module(f"{__name__}.{name}")
        if isinstance(module.command, typer.Typer):
            app.add_typer(module.command, name=name)
        else:
            app.command(name, **getattr(module, "OPTIONS", {}))(module.command)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and turn a user's mistake into one line and exit status 1."""
    arguments = sys.argv[1:] if arguments is None else arguments
    asked = tuple(name for name in SUBCOMMANDS if name in arguments[:1])
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name may not fit the locale
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app(asked or SUBCOMMANDS)(arguments, prog_name="pbformer")
    except (UserError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except UnicodeEncodeError as error:  # a name from a label file, on its way to the disk
        cause = f"can't be written in {error.encoding}; set PYTHONUTF8=1, or use a UTF-8 locale"
        print(f"error: {error.object!a}: {cause}", file=sys.stderr)
        sys.exit(1)
    except Interrupted as stop:
        print(stop, file=sys.stderr)
        sys.exit(stop.status)
