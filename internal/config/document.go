package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSalvageTries bounds how often a broken file is parsed again with one more line left out.
const maxSalvageTries = 5

// document is a parsed file. It is decoded into maps, not a struct, because
// go-toml matches a struct's keys in any letter case and stops at one fault.
type document struct {
	file   string
	values map[string]any
	lines  keyLines
	faults Faults
	// unreadable says that the file did not parse, so that any other fault would be a guess.
	unreadable bool
}

func load(file string, data []byte) *document {
	d := &document{file: file}
	if len(data) > MaxBytes {
		d.giveUp(1, fmt.Sprintf("the file is over the limit of %d bytes; is it the right file?", MaxBytes))
		return d
	}

	data, err := normalise(data)
	if err == nil {
		err = toml.Unmarshal(data, &d.values)
	}
	if err != nil {
		d.values = salvage(data)
		d.giveUp(lineOfError(err), notTOML(err))

		return d
	}

	d.lines = locateKeys(data)

	return d
}

// normalise undoes what editors on Windows do: a byte order mark, UTF-16 and CRLF.
func normalise(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return data, err
	}

	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
}

func lineOfError(err error) int {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 1
	}

	line, _ := syntax.Position()

	return line
}

func notTOML(err error) string {
	why := strings.TrimPrefix(err.Error(), "toml: ")

	return fmt.Sprintf("not valid TOML (%s); use straight quotes and plain spaces, and save it as UTF-8", why)
}

// salvage reads around a few lines that are not TOML, so that the refusal
// still goes to the journal and the people that the file names.
func salvage(data []byte) map[string]any {
	lines := bytes.Split(data, []byte("\n"))

	for range maxSalvageTries {
		var values map[string]any
		err := toml.Unmarshal(bytes.Join(lines, []byte("\n")), &values)

		syntax, broken := errors.AsType[*toml.DecodeError](err)
		if !broken {
			return values
		}

		line, _ := syntax.Position()
		lines[min(line, len(lines))-1] = nil
	}

	return nil
}
