"""Starts the real `langgraph dev`, quietly, in a folder of its own."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from langgraph_sdk import get_sync_client

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
SECRET = "a test secret of at least 32 characters"
QUIET = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
}


class DevServer:
    def __init__(self, folder, url, env):
        self.folder, self.url, self.env = folder, url, env

    def cli(self, *arguments):
        """Runs `support-graph` on the server's settings, and returns what it printed."""
        command = [BIN / "support-graph", *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, check=True
        ).stdout.strip()

    def client(self, token=None, **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        return get_sync_client(url=self.url, api_key=None, headers=headers)


@contextmanager
def dev_server(folder, **settings):
    """Settings are named in lower case, as in `Settings`."""
    env = os.environ | QUIET | {"GLINER_MODEL": "off"} | {name.upper(): str(value) for name, value in settings.items()}
    config = json.loads((ROOT / "langgraph.json").read_text()) | {"dependencies": [str(ROOT)]}
    (folder / "langgraph.json").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        BIN / "langgraph",
        "dev",
        "--no-browser",
        "--no-reload",
        f"--port={port}",
        "--n-jobs-per-worker=20",
    ]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log, start_new_session=True)
    try:
        _wait_until_up(f"http://127.0.0.1:{port}", process, folder / "server.log")
        yield DevServer(folder, f"http://127.0.0.1:{port}", env)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _wait_until_up(url, process, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            if httpx.get(f"{url}/ok").is_success:
                return
        except httpx.TransportError:
            time.sleep(0.1)
    raise RuntimeError(f"langgraph dev did not start:\n{log.read_text()[-5000:]}")
