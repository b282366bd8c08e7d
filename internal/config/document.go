package config

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFaults is as many as anybody reads at once.
const maxFaults = 50

// Fault is one thing wrong with a file.
type Fault struct {
	File    string
	Line    int
	Message string
}

// Faults is everything wrong with a file, in the order of its lines.
type Faults []Fault

func (f Faults) Error() string {
	lines := make([]string, 0, maxFaults+1)
	for _, fault := range f[:min(len(f), maxFaults)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", fault.File, fault.Line, fault.Message))
	}
	if len(f) > maxFaults {
		lines = append(lines, fmt.Sprintf("and %d more", len(f)-maxFaults))
	}
	return strings.Join(lines, "\n")
}

// document is a parsed file. It is decoded into maps, not a struct, because
// go-toml matches a struct's keys in any letter case and stops at one fault.
type document struct {
	file   string
	values map[string]any
	// lines maps a path such as policy.hold.0.name to its line.
	lines  map[string]int
	faults Faults
	// unread says that the file did not parse, so that any other fault would be a guess.
	unread bool
}

func load(file string, data []byte) *document {
	d := &document{file: file, lines: map[string]int{}, unread: true}
	if len(data) > MaxBytes {
		d.fault(1, fmt.Sprintf("the file is over the limit of %d bytes; is it the right file?", MaxBytes))
		return d
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		err = toml.Unmarshal(data, &d.values)
	}
	if err != nil {
		line := 1
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		d.values = salvage(data)
		d.fault(line, fmt.Sprintf("not valid TOML (%s); use straight quotes and plain spaces, and save it as UTF-8",
			strings.TrimPrefix(err.Error(), "toml: ")))
		return d
	}
	d.unread = false
	d.locate(data)
	return d
}

// salvage reads around a few lines that are not TOML, so that the refusal
// still goes to the journal and the people that the file names.
func salvage(data []byte) map[string]any {
	lines := bytes.Split(data, []byte("\n"))
	for range 5 {
		var values map[string]any
		syntax, broken := errors.AsType[*toml.DecodeError](toml.Unmarshal(bytes.Join(lines, []byte("\n")), &values))
		if !broken {
			return values
		}
		line, _ := syntax.Position()
		lines[min(line, len(lines))-1] = nil
	}
	return nil
}

// address is kept out of faults, which are published: it may be a secret, pasted in the wrong place.
var address = regexp.MustCompile(`\w+://[^\s"]+`)

func (d *document) fault(line int, message string) {
	if !d.unread || len(d.faults) == 0 {
		d.faults = append(d.faults, Fault{d.file, line, address.ReplaceAllString(message, "(an address)")})
	}
}

func (d *document) err() error {
	if len(d.faults) == 0 {
		return nil
	}
	slices.SortStableFunc(d.faults, func(a, b Fault) int { return a.Line - b.Line })
	return d.faults
}

// line returns the line of path, or of the nearest table around it.
func (d *document) line(path string) int {
	for path != "" {
		if line, ok := d.lines[path]; ok {
			return line
		}
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
	return 1
}

// deepest is the number of parts in the longest path that a config has.
const deepest = 4

// locate records the line of every key.
func (d *document) locate(data []byte) {
	var newlines []int
	for i, b := range data {
		if b == '\n' {
			newlines = append(newlines, i)
		}
	}
	mark := func(path string, at unstable.Range) {
		if _, seen := d.lines[path]; !seen {
			before, _ := slices.BinarySearch(newlines, int(at.Offset))
			d.lines[path] = before + 1
		}
	}
	descend := func(path string, keys unstable.Iterator) (string, unstable.Range) {
		var at unstable.Range
		for keys.Next() && strings.Count(path, ".") < deepest {
			path, at = join(path, string(keys.Node().Data)), keys.Node().Raw
			mark(path, at)
		}
		return path, at
	}
	var walk func(path string, n *unstable.Node)
	walk = func(path string, n *unstable.Node) {
		if n.Kind == unstable.KeyValue {
			path, _ = descend(path, n.Key())
			n = n.Value()
		}
		for i, children := 0, n.Children(); children.Next() && strings.Count(path, ".") < deepest; i++ {
			if n.Kind == unstable.Array {
				walk(join(path, strconv.Itoa(i)), children.Node())
			} else {
				walk(path, children.Node())
			}
		}
	}

	var parser unstable.Parser
	parser.Reset(data)
	current, elements := "", map[string]int{}
	for parser.NextExpression() {
		switch n := parser.Expression(); n.Kind {
		case unstable.Table:
			current, _ = descend("", n.Key())
		case unstable.ArrayTable:
			array, at := descend("", n.Key())
			current = join(array, strconv.Itoa(elements[array]))
			elements[array]++
			mark(current, at)
		default:
			walk(current, n)
		}
	}
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
