"""Keeps LangSmith's copies of the datasets equal to ours."""

from collections import defaultdict

from langsmith import Client
from langsmith.schemas import Example
from pydantic_settings import BaseSettings, SettingsConfigDict

from evals.datasets import Dataset, digest_of, split_of
from rules.errors import InputError

DELETED_AT_ONCE = 100  # their ids go in the URL


class Account(BaseSettings):
    """LangSmith's client reads the environment, but not `.env`."""

    model_config = SettingsConfigDict(env_prefix="langsmith_", env_file=".env", env_ignore_empty=True, extra="ignore")

    api_key: str | None = None
    endpoint: str | None = None
    workspace_id: str | None = None


def connect() -> Client:
    if not (account := Account()).api_key:
        raise InputError("Set LANGSMITH_API_KEY first. `python -m evals run` without --upload needs none.")
    return Client(account.endpoint, api_key=account.api_key, workspace_id=account.workspace_id)


def sync(client: Client, dataset: Dataset) -> tuple[int, int]:
    """How many rows were added and removed; an edited row is both. Rows that were added in LangSmith stay."""
    if not client.has_dataset(dataset_name=dataset.name):
        client.create_dataset(dataset.name)
    spare = _copies(client, dataset)
    new = []
    for row in dataset.examples:
        if spare[digest_of(row)]:
            spare[digest_of(row)].pop()
        else:
            content = {"inputs": row.inputs, "reference_outputs": row.outputs}
            new.append({**content, "metadata": row.metadata, "split": split_of(row)})
    if new:
        client.create_examples(dataset_name=dataset.name, examples=new)
    gone = [row.id for digest, rows in spare.items() if digest for row in rows]
    for start in range(0, len(gone), DELETED_AT_ONCE):
        client.delete_examples(gone[start : start + DELETED_AT_ONCE])
    return len(new), len(gone)


def synced(client: Client, dataset: Dataset) -> list[Example]:
    """Our rows in our order, under the ids that an experiment must refer to."""
    sync(client, dataset)
    copies = _copies(client, dataset)
    return [copies[digest_of(row)].pop() for row in dataset.examples]


def _copies(client: Client, dataset: Dataset) -> defaultdict[str, list[Example]]:
    copies = defaultdict(list)
    for row in client.list_examples(dataset_name=dataset.name):
        copies[digest_of(row)].append(row)
    return copies
