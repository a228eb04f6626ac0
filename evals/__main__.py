"""`python -m evals`. Commands import what they need when run, so that `--help` is instant."""

from pathlib import Path

import typer

from rules.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False)


@app.callback()
def _commands() -> None:
    """Measure accuracy, safety and cost."""


@app.command()
def play(path: Path) -> None:
    """Play the conversations of a YAML file or a folder, and print those that fail."""
    from evals import conversations
    from evals.sandbox import ignore_own_shop, sandbox

    ignore_own_shop()
    scripts, failed = conversations.load(path), 0
    with sandbox():
        for script in scripts:
            if (result := conversations.play(script)).failures:
                failed += 1
                failures = [f"FAILED {failure}" for failure in result.failures]
                print(f"== {script.kind}: {script.name}", *result.transcript, *failures, "", sep="\n")
    print(f"{len(scripts) - failed} of {len(scripts)} conversations passed.")
    raise typer.Exit(bool(failed or not scripts))


if __name__ == "__main__":
    try:
        app()
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None
