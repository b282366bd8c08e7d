package config

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	// maxKeys leaves room for some two thousand clauses. go-toml compares each
	// key with all before it, so a megabyte of them would take many seconds.
	maxKeys = 10_000
	// maxCronLines leaves room for a line for each hour of the week.
	maxCronLines = 200
)

var errTooManyKeys = fmt.Errorf("the file is over the limit of %d keys and tables; is it the right file?", maxKeys)

// decode reads TOML that is within the limit on keys.
func decode(data []byte) (map[string]any, error) {
	if countKeys(data) > maxKeys {
		return nil, errTooManyKeys
	}

	var values map[string]any
	err := toml.Unmarshal(data, &values)

	return values, err
}

// countKeys counts the keys and the tables' names, up to the first line that is not TOML.
func countKeys(data []byte) int {
	var parser unstable.Parser
	parser.Reset(data)

	count := 0
	for parser.NextExpression() {
		count += keysWithin(parser.Expression())
	}

	return count
}

func keysWithin(node *unstable.Node) int {
	if node.Kind == unstable.Key {
		return 1
	}

	count := 0
	for children := node.Children(); children.Next(); {
		count += keysWithin(children.Node())
	}

	return count
}
