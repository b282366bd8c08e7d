// This is a small evaluation suite in the scores format. It asks a stand-in
// for a shop's assistant four questions, and grades each answer twice.
//
// OPERATOR_SCENARIO chooses what kind of day the assistant has: steady,
// wobble, drift, structural or outage.
//
// It imports only the standard library, so that a copy runs anywhere.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

// question is a case, with the answer that the assistant gives on a good day.
type question struct{ id, answer string }

var questions = []question{
	{id: "is-it-waterproof", answer: "Yes: the Fjord jacket has taped seams."},
	{id: "which-size", answer: "Take a medium; it leaves room for a fleece."},
	{id: "late-parcel", answer: "Reply with the order number and we will trace it today."},
	{id: "gift-receipt", answer: "Tick 'This is a gift' at checkout."},
}

// evasion is the answer that the assistant gives on a bad day.
const evasion = "That is hard to say."

// score is one line of the results.
type score struct {
	Case  string   `json:"case"`
	Check string   `json:"check,omitempty"`
	Pass  bool     `json:"pass"`
	Score *float64 `json:"score,omitempty"`
	Error bool     `json:"error,omitempty"`
}

func main() {
	if err := evaluate(); err != nil {
		log.Fatal(err)
	}
}

// evaluate makes one run, and writes its scores where the operator expects them.
func evaluate() error {
	asked, err := askedQuestions()
	if err != nil {
		return err
	}

	run, _ := strconv.Atoi(os.Getenv("OPERATOR_RUN")) // If it is unset, this is run 0.
	noise := rand.New(rand.NewPCG(1, uint64(run)))

	var scores []score
	for _, q := range asked {
		answer, err := assistant(q, run)
		if err != nil {
			fmt.Fprintln(os.Stderr, q.id+":", err)
			scores = append(scores, score{Case: q.id, Error: true})
			continue
		}
		scores = append(scores, grade(q.id, answer, noise)...)
	}

	return writeScores(os.Getenv("OPERATOR_RESULTS"), scores)
}

// askedQuestions returns every question, or only those that a narrowed re-run lists.
func askedQuestions() ([]question, error) {
	path := os.Getenv("OPERATOR_CASES")
	if path == "" {
		return questions, nil
	}

	list, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	ids := strings.Split(string(list), "\n")

	var asked []question
	for _, q := range questions {
		if slices.Contains(ids, q.id) {
			asked = append(asked, q)
		}
	}

	return asked, nil
}

// assistant stands in for the system under test.
func assistant(q question, run int) (string, error) {
	scenario := cmp.Or(os.Getenv("OPERATOR_SCENARIO"), "steady")

	var evades bool
	switch scenario {
	case "steady":
	case "wobble":
		evades = q.id == "is-it-waterproof" && run == 0
	case "drift":
		evades = q.id == "is-it-waterproof"
	case "structural":
		evades = q.id != "gift-receipt"
	case "outage":
		return "", errors.New("the assistant is down")
	default:
		return "", fmt.Errorf("there is no scenario called %q", scenario)
	}

	if evades {
		return evasion, nil
	}

	return q.answer, nil
}

// grade stands in for a model, which never gives quite the same score twice.
func grade(id, answer string, noise *rand.Rand) []score {
	helpful := 0.9
	if answer == evasion {
		helpful = 0.48
	}
	helpful += 0.04 * (noise.Float64() - 0.5)
	helpful = math.Round(1000*helpful) / 1000

	return []score{
		{Case: id, Check: "rubric", Pass: helpful >= 0.7, Score: &helpful},
		{Case: id, Check: "length", Pass: len(answer) <= 400},
	}
}

// writeScores writes one JSON object a line.
func writeScores(path string, scores []score) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, s := range scores {
		if err := encoder.Encode(s); err != nil {
			return err
		}
	}

	return os.WriteFile(path, lines.Bytes(), 0o600)
}
