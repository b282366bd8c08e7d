"""Ask the model at LLAMA_URL each question once, and write the results in the scores format.

The model is given the opening of its answer, so that a few tokens finish it. A case passes when one
of those words is one of its answers. Every call has a seed of its own.
"""

import csv
import json
import os
import re
import secrets
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TEMPERATURE = 0.7
ANSWER_TOKENS = 4

# The server is on loopback, so no proxy of the environment applies.
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def read_questions() -> list[dict[str, str]]:
    with Path(__file__).with_name("questions.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def ask(slot: int, question: dict[str, str]) -> str:
    body = {
        "messages": [
            {"role": "user", "content": question["question"]},
            {"role": "assistant", "content": question["opening"]},
        ],
        "temperature": TEMPERATURE,
        "max_tokens": ANSWER_TOKENS,
        "seed": secrets.randbits(31),
        # A question keeps its slot, so the server reads its prompt only once. No answer is cached.
        "id_slot": slot,
    }
    request = urllib.request.Request(
        os.environ["LLAMA_URL"] + "/v1/chat/completions",
        data=json.dumps(body).encode(),
        headers={"Content-Type": "application/json"},
    )

    with direct.open(request, timeout=300) as response:
        reply: str = json.load(response)["choices"][0]["message"]["content"]

    # Some versions of the server repeat the opening.
    return reply.removeprefix(question["opening"])


def grade(slot: int, question: dict[str, str]) -> dict[str, object]:
    try:
        reply = ask(slot, question)
    except OSError as error:
        return {"case": question["case"], "error": str(error)}

    words = re.findall(r"\w+", reply.lower())
    passed = any(answer in words for answer in question["answers"].split())

    return {"case": question["case"], "pass": passed, "reply": reply}


def main() -> None:
    asked = dict(enumerate(read_questions()))
    if path := os.environ.get("OPERATOR_CASES"):
        cases = Path(path).read_text(encoding="utf-8").splitlines()
        asked = {slot: question for slot, question in asked.items() if question["case"] in cases}

    with ThreadPoolExecutor(len(asked)) as pool:
        results = pool.map(grade, asked.keys(), asked.values())

    lines = "".join(json.dumps(result) + "\n" for result in results)
    Path(os.environ["OPERATOR_RESULTS"]).write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main()
