# Settles what only GitHub can: that the image builds, that the artifact service
# takes our upload, and that the next cycle restores it.
name: smoke

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  actions: read

concurrency:
  group: smoke-${{ github.ref }}
  cancel-in-progress: false

jobs:
  docker:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: first
        uses: ./
        with:
          config: examples/northwind/operator.toml
          workflow: .github/workflows/operator.yml
          name: smoke
          escalate: "false"
        env:
          OPERATOR_SCENARIO: wobble
      - name: Delete all that it wrote, as the runner's user
        run: git clean -ffdx
      - id: second
        uses: ./
        with:
          config: examples/northwind/operator.toml
          workflow: .github/workflows/operator.yml
          name: smoke
          escalate: "false"
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Audit both artifacts
        env:
          GH_TOKEN: ${{ github.token }}
          FOUND: ${{ steps.first.outputs.verdict }} ${{ steps.second.outputs.verdict }} ${{ steps.second.outputs.wall }}
          IDS: ${{ steps.first.outputs.artifact-id }} ${{ steps.second.outputs.artifact-id }}
        run: |
          test "$FOUND" = "draw clean intact"
          mkdir "$RUNNER_TEMP/audit"
          for id in $IDS; do
            gh api "repos/$GITHUB_REPOSITORY/actions/artifacts/$id/zip" > "$RUNNER_TEMP/audit/$id.zip"
          done
          go run . audit --json "$RUNNER_TEMP/audit" | tee "$RUNNER_TEMP/audit.json"
          # A note would mean that the second journal has a gap where the first should be.
          jq --exit-status '.ok and (.artifacts | length == 2) and all(.artifacts[]; .notes == null)' "$RUNNER_TEMP/audit.json"
