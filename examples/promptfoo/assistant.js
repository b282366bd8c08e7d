// A promptfoo provider that needs no key. OPERATOR_SCENARIO chooses what kind
// of day it has: steady, wobble, drift, structural or outage.
const scenario = process.env.OPERATOR_SCENARIO || "steady";
const firstRun = (process.env.OPERATOR_RUN || "0") === "0";

const answers = {
  waterproof: "Yes: the Fjord jacket has taped seams.",
  size: "Take a medium; it leaves room for a fleece.",
  parcel: "Reply with the order number and we will trace it today.",
  receipt: "Tick 'This is a gift' at checkout.",
};
const evaded = {
  steady: [],
  wobble: firstRun ? ["waterproof"] : [],
  drift: ["waterproof"],
  structural: ["waterproof", "size", "parcel"],
};

module.exports = class Assistant {
  id() {
    return "shop";
  }

  async callApi(prompt) {
    if (scenario === "outage") {
      return { error: "the assistant is down" };
    }
    const topic = Object.keys(answers).find((word) => prompt.includes(word));
    return { output: evaded[scenario].includes(topic) ? "That is hard to say." : answers[topic] };
  }
};
