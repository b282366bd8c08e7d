package config

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// table reads typed values out of one TOML table. A bad value leaves a fault
// and gives the default, so that one pass finds every fault.
type table struct {
	doc  *document
	at   string
	name string
	// values is nil when the table is absent.
	values map[string]any
}

func (d *document) root(keys []string) table {
	t := table{doc: d, name: "the top level", values: d.values}
	t.only(keys, nil)
	return t
}

func (t table) present() bool { return t.values != nil }

func (t table) has(key string) bool { return t.values[key] != nil }

// table returns an optional table that may hold the given keys.
func (t table) table(key string, keys ...string) table {
	values, _ := get[map[string]any](t, key, "must be a table")
	child := table{doc: t.doc, at: join(t.at, key), name: "[" + join(t.at, key) + "]", values: values}
	child.only(keys, nil)
	return child
}

// need returns a table whose required keys are faults even when it is absent.
func (t table) need(key string, keys ...string) table {
	child := t.table(key, keys...)
	if !child.present() {
		child.values = map[string]any{}
	}
	return child
}

// only refuses every other key, in the words of special where it has some.
func (t table) only(keys []string, special func(key string) string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if slices.Contains(keys, key) {
			continue
		}
		message := fmt.Sprintf("unknown key %q in %s; the valid keys are %s", key, t.name, strings.Join(keys, ", "))
		if plain := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(key)); slices.Contains(keys, plain) {
			message = fmt.Sprintf("unknown key %q in %s; write it as %s", key, t.name, plain)
		} else if special != nil && special(key) != "" {
			message = special(key)
		}
		t.doc.fault(t.doc.line(join(t.at, key)), message)
	}
}

func (t table) require(key, what string) {
	if t.present() && !t.has(key) {
		t.doc.fault(t.doc.line(t.at), fmt.Sprintf("%s has no %s; add %s", t.name, key, what))
	}
}

// fault reports the value of key as wrong.
func (t table) fault(key, format string, args ...any) {
	shown := fmt.Sprintf("%v", t.values[key])
	if text, ok := t.values[key].(string); ok {
		shown = fmt.Sprintf("%q", text)
	}
	if key == "command" || key == "mcp" {
		shown = "…" // an argument may be a secret
	}
	t.doc.fault(t.doc.line(join(t.at, key)), fmt.Sprintf("%s = %.80s: %s", key, shown, fmt.Sprintf(format, args...)))
}

func get[T any](t table, key, otherwise string) (T, bool) {
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.fault(key, "%s", otherwise)
	}
	return value, ok
}

func (t table) boolean(key string, fallback bool) bool {
	if value, ok := get[bool](t, key, "must be true or false, with no quotes"); ok {
		return value
	}
	return fallback
}

func (t table) integer(key string, fallback, least, most int) int {
	value, ok := get[int64](t, key, "must be a whole number, with no quotes")
	if !ok {
		return fallback
	}
	if value < int64(least) || value > int64(most) {
		t.fault(key, "must be from %d to %d", least, most)
		return fallback
	}
	return int(value)
}

func (t table) number(key string) float64 {
	if whole, ok := t.values[key].(int64); ok && whole >= 0 {
		return float64(whole)
	}
	const want = "must be a number from 0 up, such as 0.05"
	value, _ := get[float64](t, key, want)
	if value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		t.fault(key, want)
		return 0
	}
	return value
}

func (t table) text(key, fallback string) string {
	value, ok := get[string](t, key, "must be text in quotes")
	if value = strings.TrimSpace(value); value != "" {
		return value
	}
	if ok {
		t.fault(key, "must not be empty")
	}
	return fallback
}

// path reads a path as Windows writes it too, since the file is shared between machines.
func (t table) path(key, fallback string) string {
	return strings.ReplaceAll(t.text(key, fallback), `\`, "/")
}

// word reads one of the choices, in any letter case.
func (t table) word(key, fallback string, choices ...string) string {
	value := strings.ToLower(t.text(key, fallback))
	if value != fallback && !slices.Contains(choices, value) {
		t.fault(key, "must be one of %s", strings.Join(choices, ", "))
		return fallback
	}
	return value
}

// secretlessWord is word for a key where people paste a secret URL, which the fault must not repeat.
func (t table) secretlessWord(key string, choices ...string) string {
	if strings.Contains(fmt.Sprint(t.values[key]), "/") {
		t.doc.fault(t.doc.line(join(t.at, key)), fmt.Sprintf(
			"%s names a format (%s), not an address; the URL is a secret and goes in OPERATOR_WEBHOOK_URL", key, strings.Join(choices, " or ")))
		return ""
	}
	return t.word(key, "", choices...)
}

// optionalList reads one text or a list of them.
func (t table) optionalList(key string) []string {
	items, isList := t.values[key].([]any)
	if !isList && t.has(key) {
		items = []any{t.values[key]}
	}
	var texts []string
	for _, item := range items {
		text, _ := item.(string)
		if strings.TrimSpace(text) == "" {
			t.fault(key, "must be text in quotes, or a list of such, and none may be empty")
			return nil
		}
		texts = append(texts, text)
	}
	return texts
}

// list is optionalList where an empty list would mean the opposite of what it says.
func (t table) list(key string) []string {
	if items, ok := t.values[key].([]any); ok && len(items) == 0 {
		t.fault(key, "must not be an empty list")
	}
	return t.optionalList(key)
}

func (t table) command(key string) []string {
	if _, ok := get[[]any](t, key, `must be a list with one argument an item, such as ["uv", "run", "pytest"]: no shell splits it`); !ok {
		return nil
	}
	return t.list(key)
}

func (t table) duration(key string, fallback time.Duration) time.Duration {
	const want = `must be a length of time in quotes, such as "90s", "45m" or "2h"`
	text, ok := get[string](t, key, want)
	if !ok {
		return fallback
	}
	value, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || value <= 0 {
		t.fault(key, want)
		return fallback
	}
	return value
}

func (t table) zone(key, fallback string) string {
	name := t.text(key, fallback)
	if _, err := loadZone(name); err != nil {
		t.fault(key, "%v", err)
		return fallback
	}
	return name
}

// words reads a list of the choices, in any letter case.
func words[Word ~string](t table, key string, choices []Word) []Word {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}

	var chosen []Word
	for _, text := range t.list(key) {
		word := strings.ToLower(text)
		if !slices.Contains(names, word) {
			t.fault(key, "%q is not one of %s", word, strings.Join(names, ", "))
		}
		chosen = append(chosen, Word(word))
	}

	return chosen
}
