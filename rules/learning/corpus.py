"""What the classifier learns from, and where its trained files are."""

import json
from collections.abc import Iterable
from pathlib import Path

from rules.engine.files import replacing
from rules.engine.training import Example
from rules.settings import RULES_DIR, Settings

SHIPPED = RULES_DIR / "trained"
HEAD, ADAPTER, TICKETS = "head.npz", "adapter.npz", "tickets.json"


def own_folder(chosen: Settings) -> Path:
    return chosen.data_dir / "trained"


def find(name: str, *folders: Path) -> list[Path]:
    """The trained files of this name, in `folders` and then among those shipped."""
    return [folder / name for folder in (*folders, SHIPPED) if (folder / name).exists()]


def read_examples(folder: Path) -> list[Example]:
    """Each line of <label>/<kind>.txt, where \\n stands for a line break."""
    files = ((file, file.relative_to(folder).parts[0], file.stem) for file in sorted(folder.glob("*/**/*.txt")))
    return [
        Example(line.strip().replace("\\n", "\n"), label, kind)
        for file, label, kind in files
        for line in file.read_text("utf-8-sig", errors="replace").splitlines()
        if line.strip()
    ]


def read_tickets(files: Iterable[Path]) -> list[Example]:
    """The tickets that `train` kept. Of two labels for one text, the earlier file's counts."""
    rows = (row for file in reversed(list(files)) for row in json.loads(file.read_bytes()).items())
    return [Example(*row) for row in dict(rows).items()]


def write_tickets(tickets: Iterable[Example], folder: Path) -> None:
    with replacing(folder / TICKETS) as draft:
        draft.write_text(json.dumps({ticket.text: ticket.label for ticket in tickets}, indent=0))


def forget_tickets(texts: Iterable[str], *folders: Path) -> None:
    """The head then no longer matches its tickets, so it is retrained without them too."""
    unwanted = set(texts)
    for file in find(TICKETS, *folders):
        if unwanted.intersection(ticket.text for ticket in read_tickets([file])):
            write_tickets((ticket for ticket in read_tickets([file]) if ticket.text not in unwanted), file.parent)


def combined(*sources: Iterable[Example]) -> list[Example]:
    """One example a text. A later source overrules an earlier one that gives another label."""
    merged: dict[str, Example] = {}
    for source in sources:
        for example in source:
            if (key := example.text.casefold()) not in merged or merged[key].label != example.label:
                merged[key] = example
    return list(merged.values())
