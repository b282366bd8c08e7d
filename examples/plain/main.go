// This is a small evaluation suite in the scores format. It asks a stand-in
// for a shop's assistant four questions, and grades each answer twice.
//
// OPERATOR_SCENARIO chooses what kind of day the assistant has: steady,
// wobble, drift, structural or outage.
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

type question struct{ id, answer string }

var questions = []question{
	{"is-it-waterproof", "Yes: the Fjord jacket has taped seams."},
	{"which-size", "Take a medium; it leaves room for a fleece."},
	{"late-parcel", "Reply with the order number and we will trace it today."},
	{"gift-receipt", "Tick 'This is a gift' at checkout."},
}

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

func evaluate() error {
	asked, err := askedFor()
	if err != nil {
		return err
	}
	run, _ := strconv.Atoi(os.Getenv("OPERATOR_RUN")) // unset is the first
	unsteadiness := rand.New(rand.NewPCG(1, uint64(run)))

	var results bytes.Buffer
	encoder := json.NewEncoder(&results)
	for _, q := range questions {
		if asked != nil && !slices.Contains(asked, q.id) {
			continue
		}
		scores := []score{{Case: q.id, Error: true}}
		if answer, err := assistant(q, run); err == nil {
			scores = grade(q.id, answer, unsteadiness)
		} else {
			fmt.Fprintln(os.Stderr, q.id+":", err)
		}
		for _, s := range scores {
			if err := encoder.Encode(s); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(os.Getenv("OPERATOR_RESULTS"), results.Bytes(), 0o600)
}

// askedFor returns the cases of a narrowed re-run, or nil for all of them.
func askedFor() ([]string, error) {
	path := os.Getenv("OPERATOR_CASES")
	if path == "" {
		return nil, nil
	}
	list, err := os.ReadFile(path)
	return strings.Split(string(list), "\n"), err
}

func assistant(q question, run int) (string, error) {
	var evades bool
	switch scenario := cmp.Or(os.Getenv("OPERATOR_SCENARIO"), "steady"); scenario {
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
func grade(id, answer string, unsteadiness *rand.Rand) []score {
	helpful := 0.9
	if answer == evasion {
		helpful = 0.48
	}
	helpful = math.Round(1000*(helpful+0.04*(unsteadiness.Float64()-0.5))) / 1000
	return []score{
		{Case: id, Check: "rubric", Pass: helpful >= 0.7, Score: &helpful},
		{Case: id, Check: "length", Pass: len(answer) <= 400},
	}
}
