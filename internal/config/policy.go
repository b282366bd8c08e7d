package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
)

var (
	selectors   = []string{"verdict", "case", "assertion", "assertion_id", "aggregate"}
	clauseKeys  = slices.Concat([]string{"name", "because"}, selectors, []string{"max_cycles", "during", "expires"})
	payloadKeys = []string{"vars", "input", "output", "text", "reason", "artifact", "prompt", "expected"}
)

func readPolicy(root table, cadence Cadence) cycle.Policy {
	t := root.table("policy", "name", "quiet_hours", "hold")
	if !t.present() {
		return cycle.Policy{}
	}
	p := cycle.Policy{Name: cycle.Name(t.text("name", "")), Digest: digest(t.values), QuietHours: readQuietHours(t)}
	holds, _ := get[[]any](t, "hold", "must be a list of clauses; start each with [[policy.hold]]")
	names := map[string]bool{}
	for i, hold := range holds {
		values, ok := hold.(map[string]any)
		if !ok {
			t.fault("hold", "must be a list of clauses; start each with [[policy.hold]]")
			break
		}
		ct := table{doc: t.doc, at: "policy.hold." + strconv.Itoa(i), name: "this [[policy.hold]]", values: values}
		clause := readClause(ct)
		if names[clause.Name] && clause.Name != "" {
			ct.fault("name", "is taken by an earlier clause; decisions cite a clause by name, so rename one")
		}
		names[clause.Name] = true
		if clause.QuietOnly && !t.has("quiet_hours") {
			ct.fault("during", `needs a window; add quiet_hours = { from = "22:00", to = "06:00", tz = "UTC" } to [policy]`)
		} else if clause.QuietOnly && clause.MaxCycles == 0 && clause.Expires == "" && cadence.always(policy.Window(p.QuietHours)) {
			ct.fault("during", "would hold for ever, because every scheduled cycle falls in the quiet hours; add max_cycles or expires")
		}
		p.Clauses = append(p.Clauses, clause)
	}
	return p
}

func readClause(t table) cycle.Clause {
	t.only(clauseKeys, func(key string) string {
		switch {
		case slices.Contains(payloadKeys, key):
			return key + " is payload, and a clause is copied into records that leave the perimeter; select by " + strings.Join(selectors, ", ")
		case slices.Contains(ruleKeys, key), slices.Contains(budgetKeys, key):
			return key + " belongs to the stopping rule or the budget, which no clause can reach; set it in [stopping_rule] or [budget]"
		}
		return ""
	})
	t.require("name", "the name by which decisions will cite it")
	t.require("because", "the reason why this need not wake anybody")
	if !slices.ContainsFunc(selectors, t.has) {
		t.doc.fault(t.doc.line(t.at), "this [[policy.hold]] would hold everything; add at least one of "+strings.Join(selectors, ", "))
	}
	c := cycle.Clause{
		Name: t.text("name", ""), Because: t.text("because", ""),
		Verdicts: t.list("verdict"), Cases: t.list("case"), Assertions: t.list("assertion"),
		AssertionIDs: t.list("assertion_id"), Aggregates: t.list("aggregate"),
		MaxCycles: t.integer("max_cycles", 0, 1, maxCount),
		QuietOnly: t.word("during", "", "quiet_hours") != "",
		Expires:   t.moment("expires", "must be a day, such as 2027-06-30", time.DateOnly),
	}
	for i, verdict := range c.Verdicts {
		if c.Verdicts[i] = strings.ToLower(verdict); !cycle.Verdict(c.Verdicts[i]).Regression() {
			t.fault("verdict", "only drift and structural can be held: clean and draw wake nobody, and a system error is a floor")
		}
	}
	if t.has("case") && t.has("aggregate") {
		t.fault("aggregate", "can never match beside case, because an aggregate belongs to no case; "+
			"to cover both, list their names under assertion")
	}
	return c
}

func readQuietHours(parent table) *cycle.QuietHours {
	t := parent.table("quiet_hours", "from", "to", "tz")
	if !t.present() {
		return nil
	}
	t.require("from", `the window's start, such as from = "22:00"`)
	t.require("to", `the window's end, such as to = "06:00"`)
	t.require("tz", `the window's time zone, such as tz = "Europe/Rome"`)
	const want = `must be a time on the 24-hour clock, such as "22:00"`
	q := &cycle.QuietHours{
		From: t.moment("from", want, "15:04", "15:04:00"), To: t.moment("to", want, "15:04", "15:04:00"),
		Zone: t.zone("tz", "UTC"),
	}
	if q.From == q.To && q.From != "" {
		t.fault("to", "equals from, so the window is empty")
	}
	return q
}

// moment reads a day or a time, quoted or not, and returns it in the first layout.
func (t table) moment(key, want string, layouts ...string) string {
	if !t.has(key) {
		return ""
	}
	for _, layout := range layouts {
		if at, err := time.Parse(layout, strings.TrimSpace(fmt.Sprint(t.values[key]))); err == nil {
			return at.Format(layouts[0])
		}
	}
	t.fault(key, "%s", want)
	return ""
}

// digest identifies a policy by what it says. The form is that of Python's
// json.dumps with sorted keys and no spaces, so that it equals the reference's.
func digest(values map[string]any) cycle.Name {
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(values) != nil {
		return "" // only NaN fails, and no key takes it
	}
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(strings.TrimSuffix(document.String(), "\n"))) {
		if unit < 0x7f {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	sum := sha256.Sum256(ascii)
	return cycle.Name(hex.EncodeToString(sum[:8]))
}
