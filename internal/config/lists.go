package config

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// optionalList reads one text or a list of them: "a" and ["a"] are the same.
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

// list is optionalList, but refuses an empty list: case = [] would select every case, and not none.
func (t table) list(key string) []string {
	if items, ok := t.values[key].([]any); ok && len(items) == 0 {
		t.fault(key, "must not be an empty list")
	}

	return t.optionalList(key)
}

// command reads a program and its arguments.
func (t table) command(key string) []string {
	const want = `must be a list with one argument an item, such as ["uv", "run", "pytest"]: no shell splits it`
	if _, ok := get[[]any](t, key, want); !ok {
		return nil
	}

	argv := t.list(key)
	if err := CheckCommand(argv); err != nil {
		t.fault(key, "%v", err)
	}

	return argv
}

var assignment = regexp.MustCompile(`^\s*(export\s+)?\w+=`)

// CheckCommand refuses a command that starts as API_KEY=secret sh does. Its error quotes nothing.
func CheckCommand(argv []string) error {
	if len(argv) > 0 && assignment.MatchString(argv[0]) {
		return errors.New("must start with a program, not with NAME=value, since no shell reads it; " +
			"set the variable in the operator's environment, which the command inherits")
	}

	return nil
}

// words reads a list of the choices, in any letter case. With a fault it returns none, which is the default.
func words[Word ~string](t table, key string, choices []Word) []Word {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}

	var chosen []Word
	for i, text := range t.list(key) {
		word := strings.ToLower(text)
		if !slices.Contains(names, word) {
			t.fault(key, "item %d is not one of %s", i+1, strings.Join(names, ", "))
			return nil
		}
		chosen = append(chosen, Word(word))
	}

	return chosen
}
