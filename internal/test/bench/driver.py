"""The yardstick: one cycle as a plain serial script would drive it, with each step a process."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

BIN = Path(sys.executable).parent
RUNS = 3


def output(*argv: str | Path, stdin: str = "") -> str:
    return subprocess.run(argv, input=stdin, capture_output=True, text=True).stdout


def step(name: str, stdin: str = "") -> str:
    return output(sys.executable, __file__, name, stdin=stdin)


def digline(*args: str) -> Any:
    return json.loads(output(BIN / "digline", *args, "--suite", "suite.py", "--json"))


def probe() -> None:
    """Bare JSON-RPC, since importing an MCP client would only slow the yardstick."""
    pipe = subprocess.PIPE
    server = subprocess.Popen([BIN / "digline-mcp", "--root", "."], stdin=pipe, stdout=pipe, text=True)
    assert server.stdin and server.stdout

    client = {"name": "driver", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "promote", "arguments": {}}},
    ]

    for message in messages:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
        if "id" in message:
            print(server.stdout.readline())

    server.kill()


def plan() -> None:
    from digline.host import load_suite
    from digline.run import planned_calls

    print(planned_calls(load_suite("suite.py", root=Path("."))[0]).cases)


def decide() -> None:
    runs = json.load(sys.stdin)
    verdict = "drift" if runs[-1]["exit_code"] else "draw" if len(runs) > 1 else "clean"
    print(json.dumps({"verdict": verdict, "runs": runs}))


def render() -> None:
    decision = json.load(sys.stdin)
    print(decision["verdict"], *(fact for run in decision["runs"] for fact in run["facts"]), sep="\n")


def cycle() -> None:
    assert "Unknown tool" in step("probe")
    assert int(step("plan")) > 0

    runs: list[Any] = []
    while len(runs) < RUNS and (not runs or runs[-1]["exit_code"]):
        runs.append(digline("explain", "--run", digline("run")["key"]))

    print(step("render", step("decide", json.dumps(runs))))


if __name__ == "__main__":
    {"cycle": cycle, "probe": probe, "plan": plan, "decide": decide, "render": render}[sys.argv[1]]()
