"""Starts the real `langgraph dev`, quietly, in a folder of its own. For benchmarks and tests."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from langgraph_sdk import get_sync_client
from langgraph_sdk.client import SyncLangGraphClient

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
SECRET = "a test secret of at least 32 characters"
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}
START_SECONDS = 180


@dataclass
class DevServer:
    folder: Path
    url: str
    env: dict[str, str]

    def cli(self, *arguments: object) -> str:
        """Runs `support-graph` on the server's settings, and returns what it printed."""
        command = [str(BIN / "support-graph"), *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, env=self.env, text=True).strip()

    def client(self, token: str | None = None, **headers: str) -> SyncLangGraphClient:
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return get_sync_client(url=self.url, api_key=None, headers=headers)


@contextmanager
def dev_server(folder: Path, config: dict[str, Any] | None = None, **settings: object) -> Iterator[DevServer]:
    """`config` stands in for our langgraph.json. Settings are named in lower case, as in `Settings`."""
    env = os.environ | QUIET | {"GLINER_MODEL": "off"} | {name.upper(): str(value) for name, value in settings.items()}
    config = config or json.loads((ROOT / "langgraph.json").read_text())
    (folder / "langgraph.json").write_text(json.dumps({**config, "dependencies": [str(ROOT)]}))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(BIN / "langgraph"), "dev", "--no-browser", "--no-reload", f"--port={port}", "--n-jobs-per-worker=20"]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, start_new_session=True)
    try:
        if not _comes_up(url := f"http://127.0.0.1:{port}", process):
            raise RuntimeError(f"langgraph dev did not start:\n{(folder / 'server.log').read_text()[-5000:]}")
        yield DevServer(folder, url, env)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _comes_up(url: str, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + START_SECONDS
    with httpx.Client() as client:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if client.get(f"{url}/ok").is_success:
                    return True
            except httpx.TransportError:
                time.sleep(0.05)
    return False
