#!/usr/bin/env bash
# Plays a few weeks of examples/helpdesk under the calibrated rule, in a copy.
# The copy goes in the empty folder that is given, or else in a temporary one.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=${1:-$(mktemp -d "${TMPDIR:-/tmp}/operator-demo.XXXXXX")}
cd "$work"

# The suite is run some 200 times, so it is built once.
go build -C "$root" -buildvcs=false -o "$PWD/helpdesk" ./examples/helpdesk
sed 's|^command = .*|command = ["./helpdesk"]|' "$root/examples/helpdesk/operator.toml" >operator.toml

# Not a CI job's cycles, even in one: the empty journal is no gap, and nothing is delivered.
unset CI GITHUB_ACTIONS
export OPERATOR_ESCALATE=false

# operator runs the command that was just built, and shows its progress only if it fails.
operator() {
  "$root/bin/operator" "$@" 2>progress.log || {
    cat progress.log >&2
    return 1
  }
}

heading() { printf '\n=== %s\n\n' "$1"; }

# calibrate measures the assistant in a scenario, and approves the proposal as a person would.
calibrate() {
  HELPDESK_SCENARIO=$1 HELPDESK_NIGHT="calibration of $1" operator calibrate
  cp -r .operator/proposed/. .
}

# night runs the next cycle in a scenario, with its files in a folder, and leaves its opening in opening.txt.
nights=0
night() {
  nights=$((nights + 1))
  HELPDESK_SCENARIO=$1 HELPDESK_NIGHT=$nights operator run --out "$2" >opening.txt
}

# briefly runs some nights, and gives each one line: its verdict and its total.
briefly() {
  for _ in $(seq "$2"); do
    night "$1" latest
    printf 'Night %2d  %-10s  %s\n' "$nights" "$(head -n 1 opening.txt | cut -d : -f 1)" \
      "$(grep -Eo '[0-9]+ of [0-9]+ cases pass; [0-9 to]+ is usual' opening.txt)"
  done
}

# fully runs one night, and shows its opening.
fully() {
  night "$1" "$2"
  printf 'Night %2d  ' "$nights"
  head -n 3 opening.txt | sed '2,$s/^/          /'
}

heading "A calibration of 100 cases, many of them flaky, which a person approves"
calibrate steady

heading "Quiet nights: many checks fail on each, and nobody is woken"
briefly steady 12
printf '\nIn a draw, some failures were surprising enough to be run again, and none was convicted.\n'

heading "One case breaks, which the total alone would never show"
fully broken drift

heading "The change is reverted"
briefly steady 4

heading "A worse model takes over"
fully worse shift

heading "The team accepts it, and approves a new calibration"
calibrate worse >/dev/null
briefly worse 4

operator history --html history.html >/dev/null
heading "To read on"
echo "The alerts: $PWD/drift/alert.md and $PWD/shift/alert.md"
echo "The page:   $PWD/history.html"
