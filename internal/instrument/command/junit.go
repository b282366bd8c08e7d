package command

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
)

const (
	maxNesting = 100
	// wholeTest names the check that is a test as a whole.
	wholeTest = "test"
)

// testcase is a testcase element, less its text, which is payload.
type testcase struct {
	class, name              string
	failed, errored, skipped bool
}

func readJUnit(file io.Reader, r *Results) error {
	decoder := xml.NewDecoder(file)
	decoder.CharsetReader = declaredCharset
	var (
		// suites has, for each open element, the name of the nearest testsuite.
		suites = []string{""}
		test   testcase
	)
	for {
		token, err := decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			suite := suites[len(suites)-1]
			if element.Name.Local == "testsuite" {
				suite = attribute(element, "name")
			}
			if suites = append(suites, suite); len(suites)-1 > maxNesting {
				err = fmt.Errorf("elements nest deeper than the limit of %d", maxNesting)
			}
			test.take(element, suite)
		case xml.EndElement:
			if suites = suites[:len(suites)-1]; element.Name.Local == "testcase" && (!test.skipped || test.failed || test.errored) {
				err = r.add(test.id(), wholeTest, result{pass: !test.failed && !test.errored, errored: test.errored})
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if _, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New("not well-formed XML, or cut off") // the decoder's message may quote the text
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return lineError{line, err}
		}
	}
}

// declaredCharset decodes what an XML declaration names. UTF-16 has been decoded already, by its byte order mark.
func declaredCharset(label string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf") {
		return input, nil
	}
	encoding, err := ianaindex.MIME.Encoding(label)
	if err != nil || encoding == nil {
		return nil, errors.New("that encoding is not supported; write UTF-8")
	}
	return encoding.NewDecoder().Reader(input), nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (t *testcase) take(element xml.StartElement, suite string) {
	switch element.Name.Local {
	case "testcase":
		status := attribute(element, "status")
		*t = testcase{
			class: cmp.Or(attribute(element, "classname"), suite), name: attribute(element, "name"),
			skipped: status == "notrun" || status == "disabled" || status == "skipped",
		}
	case "skipped":
		t.skipped = true
	case "error":
		t.errored = true
	case "failure":
		t.failed = true
		t.errored = t.errored || isException(cmp.Or(attribute(element, "type"), attribute(element, "message")))
	}
}

var (
	exceptionName = regexp.MustCompile(`^((?:[\w<>]+\.)+[A-Z]\w*|\w+(?:Error|Exception|Timeout|Exit|Interrupt)|Exception)(?::|$)`)
	assertionName = regexp.MustCompile(`(?i)assert|expect|comparison|fail`)
)

// isException reports whether a failure names an exception that is not an
// assertion's. pytest writes whatever a test's body raises as a failure.
func isException(text string) bool {
	match := exceptionName.FindStringSubmatch(text)
	return match != nil && !assertionName.MatchString(match[1])
}

var (
	// label is a parameter that reads as a name that somebody chose.
	label  = regexp.MustCompile(`^(\d{1,3}|[a-z][a-z0-9_.-]{0,31})$`)
	digits = regexp.MustCompile(`\d{4}`)
)

func (t testcase) id() string {
	// From a bracket on, pytest, JUnit 5 and others make a name from the test's variables.
	name := t.name
	if before, rest, found := strings.Cut(name, "["); found {
		if parameters := strings.TrimSuffix(rest, "]"); !label.MatchString(parameters) || digits.MatchString(parameters) {
			name = before + "[" + opaque(parameters) + "]"
		}
	}
	if t.class == "" || name == "" {
		return name
	}
	return t.class + "::" + name
}
