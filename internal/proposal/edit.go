package proposal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Edit returns a valid config with some keys changed. Its comments, its layout and its other keys stay as they are.
//
//	max_reruns = 2  # cheap     max_reruns = 15  # cheap
//	min_reds = 2  # see wiki    # see wiki
//	                            false_wakes = 0.5
func Edit(config []byte, changes []Change) ([]byte, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(config))
	if err != nil {
		return nil, err
	}

	for _, change := range changes {
		text, err = apply(text, change)
		if err != nil {
			return nil, err
		}
	}

	return []byte(text), nil
}

func apply(text string, change Change) (string, error) {
	entries := entriesOf(text, change.Table)
	if len(entries) == 0 {
		return "", fmt.Errorf("the config has no key in [%s]", change.Table)
	}

	i := slices.IndexFunc(entries, func(e entry) bool { return e.key == change.Key })

	switch {
	case i >= 0 && change.To == "":
		return entries[i].remove(text), nil
	case i >= 0:
		return text[:entries[i].valueStart] + change.To + text[entries[i].end:], nil
	case change.To != "":
		return entries[len(entries)-1].addAfter(text, change.Key+" = "+change.To), nil
	default:
		return text, nil
	}
}

// entry is where a key and its value are in the text, by offsets:
//
//	budget.max_target_calls = 12
//	^start ^keyStart          ^valueStart, and then end
type entry struct {
	key                              string
	start, keyStart, valueStart, end int
	// inline says that it is between braces.
	inline bool
}

// entriesOf finds the keys of a table, whether that has a header, dotted keys or braces.
func entriesOf(text, table string) []entry {
	var parser unstable.Parser
	parser.Reset([]byte(text))

	var entries []entry
	var header []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			entries = append(entries, entriesIn(node, header, table)...)
		} else {
			header, _ = partsOf(node)
		}
	}

	return entries
}

// entriesIn returns the entries of a table that one key and its value make, under the path around them.
func entriesIn(keyValue *unstable.Node, around []string, table string) []entry {
	parts, places := partsOf(keyValue)
	path := slices.Concat(around, parts)
	value := keyValue.Value()

	if path[0] != table {
		return nil
	}
	if len(path) == 2 {
		return []entry{{
			key:        path[1],
			start:      places[0],
			keyStart:   places[len(places)-1],
			valueStart: int(value.Raw.Offset),
			end:        int(value.Raw.Offset + value.Raw.Length),
		}}
	}

	var entries []entry
	for children := value.Children(); children.Next(); {
		for _, e := range entriesIn(children.Node(), path, table) {
			e.inline = true
			entries = append(entries, e)
		}
	}

	return entries
}

// partsOf returns the parts of a node's dotted key, and where each starts.
func partsOf(node *unstable.Node) (parts []string, places []int) {
	for key := node.Key(); key.Next(); {
		parts = append(parts, string(key.Node().Data))
		places = append(places, int(key.Node().Raw.Offset))
	}

	return parts, places
}

// line returns where the entry's line starts, and where the next one does.
func (e entry) line(text string) (start, next int) {
	start = strings.LastIndexByte(text[:e.start], '\n') + 1

	rest := strings.IndexByte(text[e.end:], '\n')
	if rest < 0 {
		return start, len(text)
	}

	return start, e.end + rest + 1
}

// addAfter writes another key of the same table, in the way that this one is written.
func (e entry) addAfter(text, assignment string) string {
	if e.inline {
		return text[:e.end] + ", " + assignment + text[e.end:]
	}

	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}

	start, next := e.line(text)
	before := strings.TrimRight(text[:next], "\r\n") + newline

	return before + text[start:e.keyStart] + assignment + newline + text[next:]
}

// remove takes the entry out, and its line unless that has a comment.
func (e entry) remove(text string) string {
	after := strings.TrimLeft(text[e.end:], " \t")
	if e.inline {
		return removeBetweenBraces(text[:e.start], after)
	}
	if strings.HasPrefix(after, "#") {
		return text[:e.start] + after
	}

	start, next := e.line(text)

	return text[:start] + text[next:]
}

// removeBetweenBraces joins what was around an entry, less the comma after it or else the one before.
func removeBetweenBraces(before, after string) string {
	if rest, found := strings.CutPrefix(after, ","); found {
		return before + strings.TrimLeft(rest, " \t")
	}

	return strings.TrimSuffix(strings.TrimRight(before, " \t"), ",") + " " + after
}
