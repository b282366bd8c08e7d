"""A repository that the operator watches, set up and run through the binary as the docs tell it."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from servers import start_webhook

HERE = Path(__file__).resolve().parent

# The rule that init wrote for a suite of this size before it wrote the calibrated one.
FIXED_CONFIG = """\
[operator]
suite = "questions"
cadence = "17 6 * * 1"

[instrument]
format = "scores"
command = ["python3", "suite.py"]

[stopping_rule]
max_reruns = 2
structural_flip_cases = 4
transient_errors = 2

[budget]
max_target_calls = 188
"""


@dataclass
class Cycle:
    verdict: str
    escalated: bool
    calls: int
    events: list[str]


class Watch:
    def __init__(self, operator: Path, work: Path, llama_port: int) -> None:
        self.binary = operator
        self.work = work
        self.repo = work / "repo"
        self.events: list[str] = []
        self.cycles = 0

        # No key or token of the caller's is passed on, and every address is on loopback.
        webhook = start_webhook(self.events)
        self.environment = {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "HOME": str(work),
            "LLAMA_URL": f"http://127.0.0.1:{llama_port}",
            "OPERATOR_ESCALATE": "true",
            "OPERATOR_WEBHOOK_URL": webhook,
            "ANTHROPIC_BASE_URL": webhook,
            "OPENAI_BASE_URL": webhook,
            "GITHUB_API_URL": webhook,
        }

        self.repo.mkdir()
        shutil.copy(HERE / "suite.py", self.repo)
        shutil.copy(HERE / "questions.tsv", self.repo)
        self.run("git", "init")

    def run(self, *command: str) -> str:
        """Run a command in the repository, add what it says to the transcript, and return its output."""
        done = subprocess.run(command, cwd=self.repo, env=self.environment, capture_output=True, text=True)

        with (self.work / "transcript.txt").open("a", encoding="utf-8") as transcript:
            transcript.write(f"$ {' '.join(command)}\n{done.stderr}{done.stdout}\n")

        if done.returncode != 0:
            raise SystemExit(f"{' '.join(command)} exited {done.returncode}:\n{done.stderr}{done.stdout}")

        return done.stdout

    def operator(self, *arguments: str) -> str:
        return self.run(str(self.binary), *arguments)

    def commit(self) -> None:
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=Trial", "-c", "user.email=trial@example.com", "commit", "-mApprove")

    def set_up_calibrated(self) -> None:
        self.operator("init", "--suite", "questions", "--format", "scores", "--", "python3", "suite.py")
        self.operator("calibrate")

        self.run("cp", "-r", ".operator/proposed/.", ".")
        self.commit()

    def set_up_fixed(self) -> None:
        """Approve the most typical of three runs, which is the one that differs least from the others."""
        (self.repo / "operator.toml").write_text(FIXED_CONFIG, encoding="utf-8")
        runs = [self.operator("measure") for _ in range(3)]

        def differences(run: str) -> int:
            return sum(len(set(run.splitlines()) - set(other.splitlines())) for other in runs)

        (self.repo / "baseline.jsonl").write_text(min(runs, key=differences), encoding="utf-8")
        self.commit()

    def cycle(self) -> Cycle:
        self.cycles += 1
        self.events.clear()

        out = self.work / f"cycle-{self.cycles:02}"
        self.operator("run", "--out", str(out))
        self.operator("audit", str(out))

        record = json.loads((out / "cycle.json").read_bytes())
        decision = json.loads((out / "decision.json").read_bytes())

        return Cycle(
            verdict=decision["verdict"],
            escalated=decision["escalate"],
            calls=record["budget"]["spent"],
            events=list(self.events),
        )
