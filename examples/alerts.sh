#!/usr/bin/env bash
# Makes the documents under alerts/ from four real cycles of examples/northwind.
set -euo pipefail
cd "$(dirname "$0")/.."
out=.operator/alerts
rm -rf "$out"
trap 'rm -rf "$out"' EXIT

cycle() {
  env -u CI -u GITHUB_ACTIONS OPERATOR_SCENARIO="$1" \
    bin/operator run --config examples/northwind/operator.toml --journal "$out/decisions.jsonl" --out "$out"
  if [ -n "${2:-}" ]; then
    cp "$out/alert.md" "alerts/$2.md"
    cp "$out/cycle.json" "alerts/$2-cycle.json"
    cp "$out/decision.json" "alerts/$2-decision.json"
  fi
}

cycle wobble draw
cycle drift held
cycle drift
cycle drift drift
