name: "operator: operator.toml"

on:
  schedule:
    - cron: "17 6 * * 1" # as cadence in the config
  workflow_dispatch:
    inputs:
      answer:
        description: "To answer and run no cycle: a cycle's key, then yes, no or unsure"
        required: false

permissions:
  contents: read
  actions: read # to restore the journal from the last cycle's artifact
  issues: write

# Two cycles at once would not see each other's holds and issues.
concurrency:
  group: "operator-operator.toml-${{ github.ref }}"
  cancel-in-progress: false

jobs:
  cycle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: operator/operator@v1
        with:
          config: "operator.toml"
          escalate: ${{ vars.OPERATOR_ESCALATE }}
          answer: ${{ inputs.answer }}
        # The suite gets this step's environment, so its keys go here:
        # env:
        #   ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
