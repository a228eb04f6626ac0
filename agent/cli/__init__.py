"""The `support-graph` command. Commands import what they need when run, so that `--help` is instant."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from rules.errors import InputError

app = typer.Typer(help="Run and look after a shop's support graph.", no_args_is_help=True, add_completion=False)

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


def main() -> None:
    try:
        app()
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
