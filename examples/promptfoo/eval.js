// Runs promptfoo for the operator: on the cases that OPERATOR_CASES lists, or on all.
const { spawnSync } = require("node:child_process");
const { readFileSync } = require("node:fs");

const args = ["eval", "--no-table", "-o", process.env.OPERATOR_RESULTS];
if (process.env.OPERATOR_CASES) {
  // A case id is "description / prompt / provider".
  const ids = readFileSync(process.env.OPERATOR_CASES, "utf8").split("\n").filter(Boolean);
  const descriptions = ids.map((id) => id.split(" / ").slice(0, -2).join(" / "));
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  args.push("--filter-pattern", `^(${descriptions.map(literal).join("|")})$`);
}
process.exit(spawnSync("promptfoo", args, { stdio: "inherit" }).status ?? 1);
