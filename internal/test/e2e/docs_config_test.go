package e2e_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/jsonio"
	. "github.com/operator/operator/internal/test/testbed"
)

// mistakes each spoil a valid config when they are added to its end.
var mistakes = []string{
	"surprise = 1",
	"[escalation]\n" + `dry_run = "no"`,
	"[escalation]\n" + `webhook_on = ["drift"]`,
	"[probe]\n" + `mcp = "uv run"`,
	"[instrument]\n" + `format = "junit"`,
	"[[instrument.check]]\n" + `name = "latency_ms"`,
	"[instrument]\n" + `format = "junit"` + "\n" + `command = ["x"]` + "\n" + `check = [{ better = "lower" }]`,
	"[[policy.hold]]\n" + `name = "all"` + "\n" + `because = "why not"`,
	"[[policy.hold]]\n" + `name = "a"` + "\n" + `because = "b"` + "\ncase = []",
}

func TestThePagesConfigsLoadAndFitTheSchema(t *testing.T) {
	t.Parallel()

	smallest := docBlock(t, "docs/configuration.md", "toml", "[operator]")

	isValid := map[string]bool{}
	for _, text := range publishedConfigs(t, smallest) {
		isValid[text] = true
	}
	for _, mistake := range mistakes {
		isValid[smallest+mistake] = false
	}
	for _, rule := range []string{"false_wakes = 0", "false_wakes = 21", "false_wakes = 1\nmin_reds = 2", ""} {
		isValid[strings.Replace(smallest, "false_wakes = 0.5", rule, 1)] = false
	}

	for text, want := range isValid {
		_, err := config.Parse("operator.toml", []byte(text))
		if loads := err == nil; loads != want {
			t.Errorf("loads = %t (%v), want %t, in:\n%s", loads, err, want, text)
		}
	}

	Conforms(t, "schema", map[string]any{"schema": readSchema(t), "configs": isValid})
}

// publishedConfigs returns the configs of the examples and the pages. A fragment is added to the smallest config.
func publishedConfigs(t *testing.T, smallest string) []string {
	t.Helper()

	var configs []string
	for _, name := range []string{"helpdesk", "northwind", "plain", "promptfoo"} {
		configs = append(configs, Read(t, Path("examples", name, "operator.toml")))
	}

	for _, page := range pages(t) {
		for _, block := range docBlocks(t, page, "toml") {
			if !strings.Contains(block, "[operator]") {
				block = smallest + block
			}
			configs = append(configs, block)
		}
	}

	return configs
}

func TestTheSchemaAndThePageHaveEveryKey(t *testing.T) {
	t.Parallel()

	page := Read(t, Path("docs", "configuration.md"))

	for header, table := range schemaTables(t) {
		keys := validKeys(t, header)
		Same(t, "the schema's keys of "+header, slices.Sorted(maps.Keys(table.Properties)), keys)

		for _, key := range keys {
			// The page may write `key`, `table.key` or `[key]`.
			mention := regexp.MustCompile("[`[.]" + key + "[]`]")
			Equal(t, "the page has "+key, mention.MatchString(page), true)
		}
	}
}

// schema is the part of a JSON Schema that names keys.
type schema struct {
	Properties map[string]schema `json:"properties"`
	Items      *schema           `json:"items"`
}

func readSchema(t *testing.T) jsontext.Value {
	t.Helper()

	return jsontext.Value(Read(t, Path("docs", "operator.schema.json")))
}

// schemaTables returns the schema of each of the config's tables, by its TOML header.
func schemaTables(t *testing.T) map[string]schema {
	t.Helper()

	var root schema
	Must(t, jsonio.Unmarshal(readSchema(t), &root))

	policy := root.Properties["policy"].Properties
	tables := map[string]schema{
		"":                     root,
		"[policy.quiet_hours]": policy["quiet_hours"],
		"[[policy.hold]]":      *policy["hold"].Items,
		"[[instrument.check]]": *root.Properties["instrument"].Properties["check"].Items,
	}
	for name, table := range root.Properties {
		tables["["+name+"]"] = table
	}

	return tables
}

var listedKeys = regexp.MustCompile(`the valid keys are (.*)`)

// validKeys returns, sorted, the keys that the operator lists when a table has one that it does not know.
func validKeys(t *testing.T, header string) []string {
	t.Helper()

	_, err := config.Parse("operator.toml", []byte(header+"\nsurprise = 1"))
	if err == nil {
		t.Fatalf("%q takes an unknown key", header)
	}

	match := listedKeys.FindStringSubmatch(err.Error())
	if match == nil {
		t.Fatalf("the error lists no keys: %v", err)
	}

	return slices.Sorted(strings.SplitSeq(match[1], ", "))
}
