package config

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// table reads typed values out of one TOML table. A bad value leaves a fault
// and gives the default, so that one pass finds every fault.
type table struct {
	doc *document
	// at is the table's path, such as policy.hold.0.
	at string
	// name is what a fault calls the table.
	name string
	// values is nil when the table is absent.
	values map[string]any
}

// root returns the top level, which may hold the given keys.
func (d *document) root(keys []string) table {
	t := table{doc: d, name: "the top level", values: d.values}
	t.allowOnly(keys, t.unknownKey)

	return t
}

func (t table) present() bool { return t.values != nil }

func (t table) has(key string) bool { return t.values[key] != nil }

// table returns an optional table that may hold the given keys.
func (t table) table(key string, keys []string) table {
	values, _ := get[map[string]any](t, key, "must be a table")
	path := join(t.at, key)

	child := table{doc: t.doc, at: path, name: "[" + path + "]", values: values}
	child.allowOnly(keys, child.unknownKey)

	return child
}

// requiredTable returns a table whose required keys are faults even when it is absent.
func (t table) requiredTable(key string, keys []string) table {
	child := t.table(key, keys)
	if !child.present() {
		child.values = map[string]any{}
	}

	return child
}

// tables yields each [[table]] of a list, up to the first item that is not one. what is what a fault calls them.
func (t table) tables(key, what string) iter.Seq[table] {
	path := join(t.at, key)
	want := fmt.Sprintf("must be a list of %s; start each with [[%s]]", what, path)

	return func(yield func(table) bool) {
		items, _ := get[[]any](t, key, want)

		for i, item := range items {
			values, ok := item.(map[string]any)
			if !ok {
				t.fault(key, "%s", want)
				return
			}

			child := table{doc: t.doc, at: join(path, strconv.Itoa(i)), name: "this [[" + path + "]]", values: values}
			if !yield(child) {
				return
			}
		}
	}
}

// allowOnly refuses every other key, in the words that explain gives.
func (t table) allowOnly(keys []string, explain func(key string, valid []string) string) {
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		if !slices.Contains(keys, key) {
			t.noteUnknown(key)
			t.faultAtKey(key, explain(key, keys))
		}
	}
}

var toUnderscores = strings.NewReplacer("-", "_", " ", "_")

// unknownKey gives the right spelling of a key such as Max-Reruns, and lists the valid keys for any other.
func (t table) unknownKey(key string, valid []string) string {
	respelled := toUnderscores.Replace(strings.ToLower(key))
	if slices.Contains(valid, respelled) {
		return fmt.Sprintf("unknown key %q in %s; write it as %s", key, t.name, respelled)
	}

	return fmt.Sprintf("unknown key %s in %s; the valid keys are %s", showKey(key), t.name, strings.Join(valid, ", "))
}

// require reports a key as missing from a table that is there. what says what to add.
func (t table) require(key, what string) {
	if t.present() && !t.has(key) {
		t.faultAtHeader(fmt.Sprintf("%s has no %s; add %s", t.name, key, what))
	}
}

// fault reports the value of key as wrong, as in `max_reruns = 101: must be from 0 to 100`.
func (t table) fault(key, format string, args ...any) {
	t.faultAtKey(key, fmt.Sprintf("%s = %s: %s", key, showValue(t.values[key]), fmt.Sprintf(format, args...)))
}

func (t table) faultAtKey(key, message string) {
	t.doc.noteMisread(key)
	t.doc.fault(t.doc.lines.of(join(t.at, key)), message)
}

func (t table) faultAtHeader(message string) {
	t.doc.fault(t.doc.lines.of(t.at), message)
}

// get returns a key's value if it has the type T. A value of another type is a fault, which says want.
func get[T any](t table, key, want string) (T, bool) {
	value, ok := t.values[key].(T)
	if !ok && t.has(key) {
		t.fault(key, "%s", want)
	}

	return value, ok
}
