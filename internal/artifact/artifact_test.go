package artifact

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/testbed"
)

func sealed(t testing.TB, change func(Files)) []byte {
	t.Helper()
	files := Files{JournalFile: []byte("{}\n"), AlertFile: []byte("# Clean\n")}
	testbed.Must(t, files.Seal(Manifest{Watch: "w"}))
	change(files)
	data, err := files.Zip(time.Unix(1e9, 0))
	testbed.Must(t, err)
	return data
}

func verify(data []byte) error {
	a, err := OpenZip(data)
	if err != nil {
		return err
	}
	return a.Verify()
}

func TestVerify(t *testing.T) {
	for want, change := range map[string]func(Files){
		"<nil>":                        func(Files) {},
		"alert.md does not match":      func(f Files) { f[AlertFile][0] = '!' },
		"cycle.json does not match":    func(f Files) { f[CycleFile] = nil },
		"journal.jsonl cannot be read": func(f Files) { delete(f, JournalFile) },
		"not an artifact":              func(f Files) { delete(f, ManifestFile) },
		"not a plain file":             func(f Files) { f["../escape"] = nil },
	} {
		testbed.Contains(t, fmt.Sprint(verify(sealed(t, change))), want)
	}
}

func TestBombsAndLinksAreRefusedUnread(t *testing.T) {
	link := &zip.FileHeader{Name: JournalFile}
	link.SetMode(fs.ModeSymlink)
	for want, header := range map[string]*zip.FileHeader{"over the limit": {Name: JournalFile, UncompressedSize64: MaxFile + 1}, "not a plain file": link} {
		var data bytes.Buffer
		w := zip.NewWriter(&data)
		_, err := w.CreateRaw(header)
		testbed.Must(t, err)
		testbed.Must(t, w.Close())
		testbed.Contains(t, fmt.Sprint(verify(data.Bytes())), want)
	}
}

func FuzzZip(f *testing.F) {
	f.Add(sealed(f, func(Files) {}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if a, err := OpenZip(data); err == nil && a.Verify() == nil {
			if _, err := a.Journal(); err != nil {
				t.Fatalf("verified, but has no journal: %v", err)
			}
		}
	})
}
