#!/usr/bin/env bash
# Plays a wobble and then three weeks of drift under the fixed rule, with a journal of their own.
# The argument is the example: northwind or plain.
set -euo pipefail
cd "$(dirname "$0")/.."
out=.operator/demo
rm -rf "$out"

cycle() {
  printf '\n=== %s\n' "$2"
  # Not a CI job's cycle, even in one: the empty journal is no gap, and nothing is delivered.
  env -u CI -u GITHUB_ACTIONS OPERATOR_ESCALATE=false OPERATOR_SCENARIO="$1" \
    bin/operator run --config "examples/$example/operator.toml" --journal "$out/decisions.jsonl" --out "$out"
}

example=$1
cycle wobble "A wobble: red once, then green"
cycle drift "A drift, which a clause of the policy holds"
cycle drift "The same drift again, held for the last time"
cycle drift "The third cycle in a row"
printf '\n=== The alert\n\n'
cat "$out/alert.md"
