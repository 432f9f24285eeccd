"""Serves an app until the process is told to stop."""

import socket
from collections.abc import Callable

import uvicorn
from starlette.applications import Starlette

LOOPBACK = "127.0.0.1"
REQUEST_BYTES = 16 * 1024 * 1024


def serve(subject: str, host: str, port: int, app_at: Callable[[str], Starlette]) -> None:
    """`app_at` is given the address, whose port is not known before it is bound if 0 was asked for."""
    is_ipv6 = ":" in host
    with socket.create_server((host, port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET) as listener:
        # Without this, each small answer waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://{f'[{host}]' if is_ipv6 else host}:{listener.getsockname()[1]}"
        config = uvicorn.Config(app_at(url), log_level="warning", timeout_graceful_shutdown=1)
        print(f"{subject} is listening at {url}", flush=True)
        try:
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            return
