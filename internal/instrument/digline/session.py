"""One run of a digline suite, driven by the operator over stdin and stdout.

The suite is loaded once and its plan is reported. Then each request is one of
digline's own commands, run in this process: no interpreter starts twice, and
none of the suite's code runs between the check of the walls and the comparison.
"""

import dataclasses
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from digline import __version__
from digline.cli import OUTPUT_VERSION, main

Json = dict[str, Any]


class Session:
    def __init__(self, spec: str, root: str) -> None:
        from digline.host import load_suite
        from digline.store import FileResultStore

        self.spec, self.root = spec, Path(root)
        self.suite, self.loaded = load_suite(spec, root=self.root)
        self.store = FileResultStore(self.root)
        main.__globals__["load_suite"] = lambda *_, **__: (self.suite, self.loaded)

    def plan(self) -> Json:
        from digline.run import planned_calls

        suite, calls = self.suite, planned_calls(self.suite)
        return {
            "tenant": suite.tenant,
            "cases": calls.cases,
            "samples": calls.samples,
            "canaries": sum(c.canary and c.suspended is None for c in suite.cases),
            "case_ids": [c.id for c in suite.cases],
            "assertions": [name(a) for a in suite.assertions],
            "aggregates": [name(a) for a in suite.run_assertions],
            "baseline": self.baseline(),
        }

    def baseline(self) -> Json:
        from digline.core import key_of

        try:
            run = self.store.read_baseline(self.suite.tenant, self.suite.name)
        except Exception as error:
            return {"error": report(error)}
        if not run:
            return {"key": ""}
        cases, checks = {c.id for c in self.suite.cases}, {a.identity for a in self.suite.assertions}
        dropped = sum(
            r.case_id not in cases or v.assertion_id not in checks for r in run.results for v in r.verdicts
        )
        return {"key": key_of(run.created_at, run.config_hash), "dropped": dropped}

    def command(self, argv: list[str]) -> Json:
        with tempfile.TemporaryFile() as out:
            sys.stdout.flush()
            os.dup2(out.fileno(), 1)
            try:
                code = main([*argv, "--suite", self.spec, "--root", str(self.root), "--json"])
            finally:
                sys.stdout.flush()
                os.dup2(2, 1)
            out.seek(0)
            return {"exit": code, "stdout": out.read().decode(errors="replace")}

    def narrow(self, cases: list[str], scratch: str) -> Json:
        """Run some cases into a scratch store, where nobody can take the run for a whole one."""
        from digline.host import load_target, read_artifacts, read_pinned, utc_now_iso
        from digline.report import errored_verdicts
        from digline.run import execute, planned_calls
        from digline.store import FileResultStore
        from digline.wire import run_json

        asked = set(cases)
        kept = [c for c in self.suite.cases if c.id in asked]
        suite = self.suite = dataclasses.replace(self.suite, cases=kept, run_assertions=())
        target = load_target(None, self.loaded, self.spec)
        base = Path(self.spec).resolve().parent
        artifacts = read_artifacts(suite, target, base, root=self.root)
        pinned = read_pinned(suite, base, root=self.root, artifacts=artifacts)
        run = execute(suite, target, created_at=utc_now_iso(), artifacts=artifacts, pinned=pinned)
        self.root = Path(scratch)
        ref = FileResultStore(self.root).write_run(run)
        document = run_json(
            ref, planned_calls(suite), usage=run.usage, errored_checks=len(errored_verdicts(run))
        )
        return {"exit": 0, "stdout": json.dumps(document)}

    def borrow_baseline(self) -> Json:
        """Give the scratch store a copy of the approved baseline to compare with."""
        from digline.store import FileResultStore

        names = self.suite.tenant, self.suite.name
        copy = FileResultStore(self.root).baseline_path(*names)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.store.baseline_path(*names), copy)
        return {"exit": 0}


def name(check: Any) -> Json:
    return {"assertion": check.name, "assertion_id": check.identity}


def report(error: BaseException) -> str:
    """Send the message to the log and return only the type: a message may quote a case."""
    print(f"digline: {type(error).__name__}: {error}", file=sys.stderr, flush=True)
    return type(error.__cause__ or error).__name__


def serve(spec: str, root: str) -> None:
    # The suite keeps the standard streams, but they lead away from the operator.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.dont_write_bytecode = True

    print(json.dumps({"version": __version__, "output_version": OUTPUT_VERSION}), file=replies)
    session = None
    for line in requests:
        request = json.loads(line)
        try:
            session = session or Session(spec, root)
            reply = getattr(session, request.pop("do"))(**request)
        except (Exception, SystemExit) as error:
            reply = {"error": report(error)}
        print(json.dumps(reply), file=replies)


if __name__ == "__main__":
    serve(*sys.argv[1:])
