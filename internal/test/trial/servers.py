"""The trial's two servers on loopback: llama.cpp, and a webhook that keeps what it hears."""

import json
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from suite import direct, read_questions

LLAMA = Path(__file__).resolve().parents[3] / ".tools" / "llama"
TOKENS_PER_SLOT = 256
START_SECONDS = 120


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def is_healthy(port: int) -> bool:
    try:
        direct.open(f"http://127.0.0.1:{port}/health", timeout=5).close()
    except OSError:
        return False

    return True


def await_health(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not is_healthy(port):
        if server.poll() is not None or time.monotonic() > deadline:
            raise SystemExit(f"llama-server did not start; see {log}")

        time.sleep(0.5)


@contextmanager
def serving(form: str, port: int, log: Path) -> Iterator[None]:
    """Quantise the model to a form such as Q8_0, and serve it on one thread."""
    slots = len(read_questions())

    with TemporaryDirectory() as folder, log.open("ab") as output:
        model = Path(folder) / "model.gguf"
        quantise = [LLAMA / "bin/llama-quantize", LLAMA / "small.gguf", model, form, "1"]
        subprocess.run(["nice", *map(str, quantise)], stdout=output, stderr=output, check=True)

        command = ["nice", str(LLAMA / "bin/llama-server"), "--model", str(model), "--threads", "1"]
        command += ["--host", "127.0.0.1", "--port", str(port)]
        command += ["--parallel", str(slots), "--ctx-size", str(slots * TOKENS_PER_SLOT), "--cache-ram", "0"]

        with subprocess.Popen(command, stdout=output, stderr=output) as server:
            try:
                await_health(server, port, log)
                yield
            finally:
                server.terminate()


def start_webhook(events: list[str]) -> str:
    """Return the address of a webhook that adds each event that it hears to the list."""

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            events.append(f"{body['incident']} {body['event']}")

            self.send_response(204)
            self.end_headers()

        def log_message(self, format: str, *args: object) -> None:
            """Keep requests out of the trial's output."""

    server = HTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    return f"http://127.0.0.1:{server.server_port}"
