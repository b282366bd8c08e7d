package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// promptfooError is the failureReason of a row whose provider gave no answer.
const promptfooError = 2

// promptfooRow is one test with one prompt and one provider.
type promptfooRow struct {
	Provider struct {
		ID    string `json:"id"`
		Label string `json:"label"`
	} `json:"provider"`
	Prompt promptfooPrompt `json:"prompt"`
	Test   struct {
		Description string         `json:"description"`
		Vars        jsontext.Value `json:"vars"`
		Assert      jsontext.Value `json:"assert"`
		Threshold   *float64       `json:"threshold"`
		Scorer      any            `json:"assertScoringFunction"`
	} `json:"testCase"`
	Response struct {
		Error  any  `json:"error"`
		Cached bool `json:"cached"`
	} `json:"response"`
	Success       *bool    `json:"success"`
	Score         *float64 `json:"score"`
	Cost          float64  `json:"cost"`
	FailureReason int      `json:"failureReason"`
	Grading       *grading `json:"gradingResult"`
}

type promptfooPrompt struct {
	Raw   string `json:"raw"`
	Label string `json:"label"`
}

// grading is the outcome of an assertion, or of a set of them.
type grading struct {
	Pass      bool     `json:"pass"`
	Score     *float64 `json:"score"`
	Reason    string   `json:"reason"`
	Assertion struct {
		Type   string         `json:"type"`
		Metric string         `json:"metric"`
		Value  jsontext.Value `json:"value"`
	} `json:"assertion"`
	Metadata struct {
		GraderError bool `json:"graderError"`
	} `json:"metadata"`
	Components []grading `json:"componentResults"`
}

// promptfooReader takes rows as they are decoded, so that a file of any size needs little memory.
type promptfooReader struct {
	*Results
	rows int
	// prompts maps each prompt's label to its name in a case id.
	prompts map[string]string
	// firsts has the variables' digest of the first row with each id, and shared the ids that a second has had.
	firsts map[string]string
	shared map[string]bool
	fault  error
}

type (
	rowStream struct{}
	// promptfooFile is the output of promptfoo eval -o FILE.json. Prompts come before results.
	promptfooFile struct {
		Results struct {
			Prompts []promptfooPrompt `json:"prompts"`
			Results rowStream         `json:"results"`
		} `json:"results"`
	}
)

func readPromptfoo(file io.Reader, r *Results) error {
	var doc promptfooFile
	p := promptfooReader{Results: r, prompts: map[string]string{}, firsts: map[string]string{}, shared: map[string]bool{}}
	stream := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *rowStream) error {
		p.index(doc.Results.Prompts)
		return p.readRows(decoder)
	})
	err := json.UnmarshalRead(file, &doc, json.WithUnmarshalers(stream), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	switch {
	case p.fault != nil:
		return fmt.Errorf("result %d: %w", p.rows, p.fault)
	case err != nil: // its text may quote the file
		return fmt.Errorf("cut off after %d results, or not the JSON that promptfoo eval -o writes", p.rows)
	}
	p.renameFirsts()
	return nil
}

// withVars tells apart tests that share a description, as those made from a list of values do.
func withVars(id, digest string) string { return id + " " + digest }

// renameFirsts gives the first row of each shared id its digest too, so that the order of rows does not matter.
func (p *promptfooReader) renameFirsts() {
	for id, outcome := range p.checks {
		if p.shared[id.Case] {
			delete(p.checks, id)
			delete(p.cases, id.Case)
			id.Case = withVars(id.Case, p.firsts[id.Case])
			p.checks[id], p.cases[id.Case] = outcome, true
		}
	}
}

// index names the prompts from their own list, since a row has a prompt's text only as it was rendered.
func (p *promptfooReader) index(prompts []promptfooPrompt) {
	for _, prompt := range prompts {
		p.prompts[prompt.Label] = prompt.name()
	}
	shared := map[string]int{}
	for _, name := range p.prompts {
		shared[name]++
	}
	for label, name := range p.prompts {
		if shared[name] > 1 {
			p.prompts[label] += opaque(label) // several prompts in one file
		}
	}
}

func (p *promptfooReader) readRows(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return errors.New("not a list")
	}
	for decoder.PeekKind() != ']' {
		var row promptfooRow
		if err := json.UnmarshalDecode(decoder, &row); err != nil {
			return err
		}
		p.rows++
		if p.fault = p.take(&row); p.fault != nil {
			return p.fault
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (p *promptfooReader) take(row *promptfooRow) error {
	prompt, listed := p.prompts[row.Prompt.Label]
	if !listed {
		prompt = row.Prompt.name()
	}
	id := row.testName() + " / " + prompt + " / " + row.providerName()
	if vars := opaque(canonical(row.Test.Vars)); !p.cases[id] {
		p.firsts[id] = vars
	} else if vars != p.firsts[id] {
		p.shared[id], id = true, withVars(id, vars)
	}
	if p.cases[id] {
		return fmt.Errorf("two results have the case id %q; give each test its own description and each provider its own label, and do not use repeat", id)
	}
	p.cached = p.cached || row.Response.Cached
	if row.Cost > 0 {
		p.usd = new(*cmp.Or(p.usd, new(0.0)) + row.Cost)
	}
	if row.Success == nil || row.FailureReason == promptfooError || row.Response.Error != nil || row.Grading == nil && !*row.Success {
		return p.add(id, "", result{errored: true})
	}

	assertions := cmp.Or(row.Grading, &grading{}).Components
	anyFailed := false
	for i, name := range checkNames(assertions) {
		anyFailed = anyFailed || !assertions[i].Pass
		if err := p.add(id, name, assertions[i].result()); err != nil {
			return err
		}
	}
	// The test is a check of its own where its assertions do not settle it.
	switch {
	case len(assertions) == 0 || row.Test.Threshold != nil || row.Test.Scorer != nil:
		return p.add(id, wholeTest, result{pass: *row.Success, score: row.Score})
	case !*row.Success && !anyFailed:
		return p.add(id, wholeTest, result{errored: true})
	}
	return nil
}

// raised is how promptfoo starts the reason of an assertion whose own code failed.
var raised = regexp.MustCompile(`^(Custom function threw error|(Python|Ruby) code execution failed)`)

func (g grading) result() result {
	// Before graderError existed, a grader that failed left out its assertion.
	unnamed := g.Assertion.Type == "" && len(g.Components) == 0
	if !g.Pass && (g.Metadata.GraderError || unnamed || raised.MatchString(g.Reason)) {
		return result{errored: true}
	}
	return result{pass: g.Pass, score: g.Score}
}

// checkNames names assertions by metric or type, and by a digest of their value where those repeat.
func checkNames(assertions []grading) []string {
	names, counts := make([]string, len(assertions)), map[string]int{}
	for i, g := range assertions {
		names[i] = cmp.Or(g.Assertion.Metric, g.Assertion.Type, "assert-set")
		counts[names[i]]++
	}
	for i, g := range assertions {
		if counts[names[i]] > 1 || names[i] == wholeTest {
			names[i] += opaque(g.Assertion.Type + canonical(g.Assertion.Value))
			if counts[names[i]]++; counts[names[i]] > 1 {
				names[i] += fmt.Sprint("-", counts[names[i]])
			}
		}
	}
	return names
}

// canonical returns JSON in one spelling, whatever its spacing and the order of its keys.
func canonical(value jsontext.Value) string {
	value = value.Clone()
	_ = value.Canonicalize(jsontext.AllowInvalidUTF8(true)) // an absent value stays empty
	return string(value)
}

// position is the description that promptfoo gives a test from a CSV or JSON file. It changes when rows move.
var position = regexp.MustCompile(`^Row #\d+$`)

// testName is the description that somebody wrote or, where there is none or
// it repeats a variable's text, a digest.
func (row *promptfooRow) testName() string {
	description := strings.Join(strings.Fields(row.Test.Description), " ")
	if description == "" || position.MatchString(description) {
		return "test" + opaque(canonical(row.Test.Vars)+canonical(row.Test.Assert))
	}
	var vars map[string]any
	_ = json.Unmarshal(row.Test.Vars, &vars, lenient) // a test need not have any
	for _, value := range vars {
		text, _ := value.(string)
		if text = strings.Join(strings.Fields(text), " "); len(text) > 3 && strings.Contains(description, text) && !label.MatchString(strings.ToLower(text)) {
			return "test" + opaque(description)
		}
	}
	if len(description) > maxID/2 {
		return "test" + opaque(description)
	}
	return description
}

var (
	promptName   = regexp.MustCompile(`^[\pL\pN_ ./:()-]{1,80}$`)
	providerName = regexp.MustCompile(`^(file://)?[\w.@-]+([:/][\w.@-]+)*$`)
)

// name is the label or file that promptfoo puts before a prompt's text. A prompt with neither is labelled with its text.
func (p promptfooPrompt) name() string {
	name, _, _ := strings.Cut(p.Label, ": ")
	if !promptName.MatchString(name) || strings.HasPrefix(strings.TrimSpace(p.Raw), strings.TrimSpace(name)) {
		return "prompt" + opaque(p.Label)
	}
	return name
}

// providerName is the label or the id, unless that is an address or a command, which may hold a secret.
func (row *promptfooRow) providerName() string {
	if row.Provider.Label != "" && row.Provider.Label != row.Provider.ID {
		return row.Provider.Label
	}
	if providerName.MatchString(row.Provider.ID) {
		return row.Provider.ID
	}
	return "provider" + opaque(row.Provider.ID)
}
