name: operator

on:
  schedule:
    - cron: "0 6 * * 1" # as cadence in examples/northwind/operator.toml
  workflow_dispatch:
    inputs:
      scenario:
        description: What kind of day the example's assistant has
        type: choice
        options: [steady, wobble, drift, structural, outage]
      answer:
        description: "To answer and run no cycle: a cycle's key, then yes, no or unsure"
        required: false

permissions:
  contents: read
  actions: read
  issues: write

concurrency:
  group: operator-northwind-${{ github.ref }}
  cancel-in-progress: false

jobs:
  cycle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./
        with:
          config: examples/northwind/operator.toml
          escalate: ${{ vars.OPERATOR_ESCALATE }}
          answer: ${{ inputs.answer }}
        env:
          OPERATOR_SCENARIO: ${{ inputs.scenario }}
