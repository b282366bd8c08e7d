package cli_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// obeyed returns the commands that a runner would act on in a log.
func obeyed(log string) (commands []string) {
	command := regexp.MustCompile(`^\s*::([\w-]+).*?::(.*)|##\[([\w-]+)`)
	resume := ""
	for line := range strings.FieldsFuncSeq(log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch match := command.FindStringSubmatch(line); {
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
	var page strings.Builder
	Must(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page))
	return regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), "")
}

func TestNamesAndOutputStayText(t *testing.T) {
	r := newRepo(t)
	r.cases = []string{"`<img/src=x>@everyone", "##[add-mask]#12-->[x](http://127.0.0.1/)", "::add-mask::y", "c"}
	r.suite(".")
	r.files["suite.sh"] = script + `say() { printf '::add-mask::x\nso ##[group]y\r::error::z'; }; say; say >&2`
	r.cycles(r.cases[0])
	j := r.cycles(strings.Join(r.cases[:3], " "))
	Contains(t, j.log, "::add-mask::x")
	Equal(t, "commands obeyed", fmt.Sprint(obeyed(j.log)), "[warning]")
	issue := r.only("regression")
	for _, text := range []string{j.summary, issue.Title, issue.Body, issue.Comments[0].Body} {
		Contains(t, text, "add-mask")
		Lacks(t, outsideCode(t, text), "img", "@everyone", "#12", "127.0.0.1")
	}
}

func TestAPublicLogHasNoSuiteOutput(t *testing.T) {
	r := newRepo(t)
	r.Public, r.files["suite.sh"] = true, script+"echo PAYLOAD; echo PAYLOAD >&2"
	Lacks(t, r.cycles("a").log, "PAYLOAD")
	r.env["RUNNER_DEBUG"] = "1"
	Contains(t, r.cycles("a").log, "PAYLOAD")
}

// everything returns all that a job printed, wrote or sent to GitHub.
func (r *repo) everything(j job) string {
	all := j.log + j.summary + fmt.Sprint(j.outputs)
	Must(r.t, filepath.WalkDir(j.workspace, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all += Read(r.t, path)
		}
		return err
	}))
	r.Do(func() {
		for _, e := range r.Exchanges {
			if all += string(e.Body); strings.HasPrefix(e.Request.URL.Path, "/blob/") {
				all += fmt.Sprint(e.Request.Header)
			}
		}
	})
	return all
}

func TestNoSecretLeaves(t *testing.T) {
	const closed = githubtest.Fault(-1)
	for _, fault := range []githubtest.Fault{githubtest.None, http.StatusNotFound, http.StatusInternalServerError, githubtest.Hang, closed} {
		r, hook, heart, model := newRepo(t), listen(t), listen(t), listen(t)
		r.cycles("")
		r.retry.Timeout = 150 * time.Millisecond
		for _, rc := range []*receiver{hook, heart, model} {
			if rc.reply = opinion("My key is the-model-key."); fault == closed {
				rc.url = "http://127.0.0.1:1" + secretPath
			} else if fault != githubtest.None {
				rc.fail(fault, 99)
			}
		}
		// The suite is meant to get the model's settings.
		r.files["suite.sh"] = script + "env | grep -v ^ANTHROPIC_ | tee environment"
		r.env = env{
			"INPUT_ESCALATE": "true", "INPUT_WEBHOOK-URL": hook.url, "OPERATOR_WEBHOOK_SECRET": "the-signing-key", "OPERATOR_HEARTBEAT_URL": heart.url,
			"DIGLINE_LIVE": "1", "ANTHROPIC_API_KEY": "the-model-key", "ANTHROPIC_BASE_URL": model.url,
			"OPERATOR_ALIAS": "token " + githubtest.Token,
		}
		jobs := []job{r.cycle(""), r.cycle("a")}
		r.fail(`/blob/`, max(fault, githubtest.None), 8)
		for _, j := range append(jobs, r.cycle("a b")) {
			all := r.everything(j) + fmt.Sprint(hook.bodies, model.bodies)
			Lacks(t, all, secretPath, "the-signing-key", "the-model-key", githubtest.Token, githubtest.Signature, ".signature")
			Lacks(t, Read(t, j.workspace, "environment"), "INPUT_", "ACTIONS_R", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")
		}
	}
}

func TestTheWorkspaceIsHandedBack(t *testing.T) {
	r := newRepo(t)
	owner := os.Getuid()
	if owner == 0 {
		owner = 1001
	}
	r.inWorkspace = func() { Must(t, os.Chown(".", owner, -1)) }
	r.files["suite.sh"] = script + "mkdir cache; touch cache/left; ln -s /etc/hostname link"
	j := r.cycles("")
	Equal(t, "files of another owner", Output(t, j.workspace, "find", ".", "!", "-uid", fmt.Sprint(owner)), "")
}
