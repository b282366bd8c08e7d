package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// deepest is the number of parts in the longest path that a config has.
const deepest = 4

// keyLines maps the path of a key or a table to its line. An item of a list goes by its position:
//
//	1  [[policy.hold]]  policy, policy.hold and policy.hold.0
//	2  name = "a"       policy.hold.0.name
//	3  [[policy.hold]]  policy.hold.1
type keyLines map[string]int

// of returns the line of path, or of the nearest table around it.
func (k keyLines) of(path string) int {
	for path != "" {
		if line, ok := k[path]; ok {
			return line
		}
		path = parent(path)
	}

	return 1
}

func join(path, key string) string {
	if path == "" {
		return key
	}

	return path + "." + key
}

func parent(path string) string {
	lastDot := strings.LastIndexByte(path, '.')

	return path[:max(lastDot, 0)]
}

// tooDeep keeps a file of endless nesting from costing time and memory.
func tooDeep(path string) bool { return strings.Count(path, ".") >= deepest }

// locateKeys finds the line of every key in valid TOML.
func locateKeys(data []byte) keyLines {
	l := locator{lines: keyLines{}, newlines: newlineOffsets(data), items: map[string]int{}}

	var parser unstable.Parser
	parser.Reset(data)

	currentTable := ""
	for parser.NextExpression() {
		node := parser.Expression()

		switch node.Kind {
		case unstable.Table:
			currentTable, _ = l.markKey("", node.Key())
		case unstable.ArrayTable:
			currentTable = l.markItem(node.Key())
		default:
			l.markWithin(currentTable, node)
		}
	}

	return l.lines
}

func newlineOffsets(data []byte) []int {
	var offsets []int
	for i, b := range data {
		if b == '\n' {
			offsets = append(offsets, i)
		}
	}

	return offsets
}

// locator is the state of locateKeys.
type locator struct {
	lines    keyLines
	newlines []int
	// items counts the [[headers]] seen so far of each list of tables.
	items map[string]int
}

// mark records where a path first appears.
func (l locator) mark(path string, at unstable.Range) {
	if _, seen := l.lines[path]; seen {
		return
	}

	linesBefore, _ := slices.BinarySearch(l.newlines, int(at.Offset))
	l.lines[path] = linesBefore + 1
}

// markKey marks each part of a dotted key under path. It returns the whole path, and where its last part is.
func (l locator) markKey(path string, parts unstable.Iterator) (string, unstable.Range) {
	var at unstable.Range
	for !tooDeep(path) && parts.Next() {
		path = join(path, string(parts.Node().Data))
		at = parts.Node().Raw
		l.mark(path, at)
	}

	return path, at
}

// markItem marks a [[header]], and returns the path of the item that it starts.
func (l locator) markItem(key unstable.Iterator) string {
	list, at := l.markKey("", key)
	item := join(list, strconv.Itoa(l.items[list]))

	l.items[list]++
	l.mark(item, at)

	return item
}

// markWithin marks a key, and the keys of any inline tables in its value.
func (l locator) markWithin(path string, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		path, _ = l.markKey(path, node.Key())
		node = node.Value()
	}
	if tooDeep(path) {
		return
	}

	children := node.Children()
	for i := 0; children.Next(); i++ {
		childPath := path
		if node.Kind == unstable.Array {
			childPath = join(path, strconv.Itoa(i))
		}

		l.markWithin(childPath, children.Node())
	}
}
