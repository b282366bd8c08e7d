package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// deliveryWord matches what may have been meant as [escalation], dry_run or webhook.
	deliveryWord = regexp.MustCompile(`(?i)escal|dry.?run|webhook\b`)
	// dryRunSetting matches dry_run and its value, wherever they stand and however they are spelled.
	dryRunSetting = regexp.MustCompile(`(?i)(?:^|[{,.])\s*["']?dry.?run["']?\s*[=:]\W*(\w*)`)
)

// withDoubts returns the table as it was read, and marks what the file's faults may have kept from it.
//
//	the file                          the switch   the webhook's format
//	is missing                        unknown      unknown
//	[escalations] dry_run = false     unknown      unknown
//	[escalations] dry_run = true      known        unknown
//	[escalation]  dry_run = "no"      unknown      unknown
//	[budget]      retries = 1         known        known
func (d *document) withDoubts(e Escalation) Escalation {
	if len(d.values) > 0 && !d.deliveryMisread {
		return e
	}

	e.SwitchUnknown = !saysDryRun(d.text)
	e.WebhookUnknown = e.Webhook == ""

	return e
}

// saysDryRun reports whether the text sets dry_run, and to nothing but true. It need not be valid TOML.
func saysDryRun(text string) bool {
	said := false
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")

		for _, setting := range dryRunSetting.FindAllStringSubmatch(code, -1) {
			if !strings.EqualFold(setting[1], "true") {
				return false
			}
			said = true
		}
	}

	return said
}

// noteMisread takes in a key, a table's name or a line that could not be used.
func (d *document) noteMisread(text string) {
	d.deliveryMisread = d.deliveryMisread || deliveryWord.MatchString(text)
}

// noteUnknown takes in a key that the table does not have. It may be a misspelt
// setting of delivery, or a misspelt table that holds one.
func (t table) noteUnknown(key string) {
	switch value := t.values[key].(type) {
	case bool, string:
		t.doc.noteMisread(t.at)
	case map[string]any:
		t.doc.noteMisread(strings.Join(slices.Collect(maps.Keys(value)), " "))
	}
}
