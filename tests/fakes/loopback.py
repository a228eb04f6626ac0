"""Serves a fake of a hosted service on loopback."""

import socket
import threading
from contextlib import contextmanager

import uvicorn


@contextmanager
def serve(app):
    """Yields the base URL of an ASGI app that runs until the block ends."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(app, log_level="critical", lifespan="off", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
