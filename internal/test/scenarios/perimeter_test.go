package scenarios_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

var (
	runnerCommand = regexp.MustCompile(`^\s*::([\w-]+).*?::(.*)|##\[([\w-]+)`)
	codeElement   = regexp.MustCompile(`(?s)<code.*?</code>`)
)

// obeyed returns the commands that a runner would act on in a log. After
// "::stop-commands::TOKEN" it acts on none until it reads "::TOKEN::".
func obeyed(log string) []string {
	var commands []string
	resume := ""

	for line := range strings.FieldsFuncSeq(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		match := runnerCommand.FindStringSubmatch(line)
		switch {
		case match == nil:
		case resume != "" && match[1] == resume:
			resume = ""
		case resume == "" && match[1] == "stop-commands":
			resume = match[2]
		case resume == "":
			commands = append(commands, match[1]+match[3])
		}
	}

	return commands
}

// outsideCode renders Markdown as GitHub does, and drops what is shown as code.
func outsideCode(t *testing.T, markdown string) string {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	var page strings.Builder
	Must(t, renderer.Convert([]byte(markdown), &page))

	return codeElement.ReplaceAllString(page.String(), "")
}

func TestNamesAndOutputStayText(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.useCases("`<img/src=x>@everyone", "##[add-mask]#12-->[x](http://127.0.0.1/)", "::add-mask::y", "c")
	r.files["suite.sh"] = script + `say() { printf '::add-mask::x\nso ##[group]y\r::error::z'; }; say; say >&2`

	j := r.cycles(r.cases[0], strings.Join(r.cases[:3], " "))

	Contains(t, j.log, "::add-mask::x")
	Same(t, "commands obeyed", obeyed(j.log), []string{"warning"})

	issue := r.only("regression")
	for _, text := range []string{j.summary, issue.Title, issue.Body, issue.Comments[0].Body} {
		Contains(t, text, "add-mask")
		Lacks(t, outsideCode(t, text), "img", "@everyone", "#12", "127.0.0.1")
	}
}

func TestAPublicLogHasNoSuiteOutput(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Public = true
	r.files["suite.sh"] = script + "echo PAYLOAD; echo PAYLOAD >&2"

	Lacks(t, r.cycles("a").log, "PAYLOAD")

	r.env["RUNNER_DEBUG"] = "1"
	Contains(t, r.cycles("a").log, "PAYLOAD")
}

// leftBehind returns all that a job printed or wrote.
func (j job) leftBehind() []string {
	texts := []string{j.log, j.summary}
	for name, value := range j.outputs {
		texts = append(texts, name, value)
	}

	Must(j.t, filepath.WalkDir(j.workspace, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			texts = append(texts, Read(j.t, path))
		}

		return err
	}))

	return texts
}

// received returns the body of every request to GitHub, and the headers of those to its blob host.
func (r *repo) received() []string {
	var texts []string
	r.Do(func() {
		for _, e := range r.Exchanges {
			texts = append(texts, string(e.Body))
			if strings.HasPrefix(e.Request.URL.Path, "/blob/") {
				texts = append(texts, fmt.Sprint(e.Request.Header))
			}
		}
	})

	return texts
}

func TestNoSecretLeaves(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		name string
		// fault is that of the receivers and the blob host.
		fault githubtest.Fault
		// refused says that nothing listens at the receivers' addresses.
		refused bool
	}{
		{name: "all is well"},
		{name: "not found", fault: http.StatusNotFound},
		{name: "server error", fault: http.StatusInternalServerError},
		{name: "timed out", fault: timedOut},
		{name: "connection refused", refused: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			failing := func() *receiver {
				rc := listen(t)
				rc.reply = opinion("My key is the-model-key.")
				if tt.refused {
					rc.refuse()
				} else if tt.fault != githubtest.None {
					rc.fail(tt.fault, 99)
				}

				return rc
			}

			checkNoSecretLeaves(t, failing, tt.fault)
		})
	}
}

// checkNoSecretLeaves plays three cycles with every secret set, and looks for each wherever it could have gone.
func checkNoSecretLeaves(t *testing.T, newReceiver func() *receiver, blobFault githubtest.Fault) {
	r := newRepo(t)
	r.cycles(green)

	hook := newReceiver()
	model := newReceiver()
	r.env = env{
		"INPUT_ESCALATE":          "true",
		"INPUT_WEBHOOK-URL":       hook.url,
		"OPERATOR_WEBHOOK_SECRET": "the-signing-key",
		"OPERATOR_HEARTBEAT_URL":  newReceiver().url,
		"DIGLINE_LIVE":            "1",
		"ANTHROPIC_API_KEY":       "the-model-key",
		"ANTHROPIC_BASE_URL":      model.url,
		"OPERATOR_ALIAS":          "token " + githubtest.Token,
	}
	r.retry.Second = 5 * time.Millisecond // a model has 50 of these to answer in
	// The suite is meant to get the model's settings.
	r.files["suite.sh"] = script + "env | grep -v ^ANTHROPIC_ | tee environment"

	jobs := []job{r.cycle(green), r.cycle("a")}
	r.fail(`/blob/`, blobFault, 8)
	jobs = append(jobs, r.cycle("a b"))

	texts := slices.Concat(r.received(), hook.taken(), model.taken())
	for _, j := range jobs {
		texts = append(texts, j.leftBehind()...)
		Lacks(t, Read(t, j.workspace, "environment"), "INPUT_", "ACTIONS_R", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
	}
	for _, text := range texts {
		Lacks(t, text, secretPath, "the-signing-key", "the-model-key")
		Lacks(t, text, githubtest.Token, githubtest.Signature, ".signature")
	}
}

func TestTheWorkspaceIsHandedBack(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	owner := os.Getuid()
	if owner == 0 {
		owner = 1001
	}
	r.inWorkspace = func(workspace string) { Must(t, os.Chown(workspace, owner, -1)) }
	r.files["suite.sh"] = script + "mkdir cache; touch cache/left; ln -s /etc/hostname link"

	j := r.cycles(green)

	Equal(t, "files of another owner", Output(t, j.workspace, "find", ".", "!", "-uid", strconv.Itoa(owner)), "")
}
