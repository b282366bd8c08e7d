package config

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSalvageTries bounds how often a broken file is parsed again with one more line left out.
const maxSalvageTries = 5

// document is a parsed file. It is decoded into maps, not a struct, because
// go-toml matches a struct's keys in any letter case and stops at one fault.
type document struct {
	file string
	// text is empty for a file that is over a limit.
	text   string
	values map[string]any
	lines  keyLines
	faults Faults
	// unreadable says that the file did not parse, so that any other fault would be a guess.
	unreadable bool
	// deliveryMisread says that some fault is in what may be a setting of delivery.
	deliveryMisread bool
}

func load(file string, data []byte) *document {
	d := &document{file: file}
	if len(data) > MaxBytes {
		d.giveUp(1, fmt.Sprintf("the file is over the limit of %d bytes; is it the right file?", MaxBytes))
		return d
	}

	data, err := normalise(data)
	if err == nil {
		d.values, err = decode(data)
	}
	if errors.Is(err, errTooManyKeys) {
		d.giveUp(1, err.Error())
		return d
	}

	d.text = string(data)
	if err != nil {
		d.values = d.salvage(data)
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
	const fix = "put text in straight quotes, use plain spaces, and save it as UTF-8"

	return fmt.Sprintf("not valid TOML (%s); %s", showSyntaxError(err), fix)
}

// salvage reads around a few lines that are not TOML, so that the refusal
// still goes to the journal and the people that the file names.
func (d *document) salvage(data []byte) map[string]any {
	lines := bytes.Split(data, []byte("\n"))

	for range maxSalvageTries {
		values, err := decode(bytes.Join(lines, []byte("\n")))

		syntax, broken := errors.AsType[*toml.DecodeError](err)
		if !broken {
			return values
		}

		line, _ := syntax.Position()
		i := min(line, len(lines)) - 1
		d.noteMisread(string(lines[i]))
		lines[i] = nil
	}

	return nil
}
