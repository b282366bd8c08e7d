package released_test

import (
	"slices"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/testbed"
)

// storedGitHub is a github.json: the fake as the released version left it.
type storedGitHub struct {
	Now       time.Time        `json:"now"`
	Issues    []storedIssue    `json:"issues"`
	Runs      []storedRun      `json:"runs"`
	Artifacts []storedArtifact `json:"artifacts"`
}

type storedIssue struct {
	Author   string          `json:"author"`
	Title    string          `json:"title"`
	Body     string          `json:"body"`
	Labels   []string        `json:"labels"`
	Closed   bool            `json:"closed"`
	Updated  time.Time       `json:"updated"`
	Comments []storedComment `json:"comments"`
}

type storedComment struct {
	ID        int64     `json:"id"`
	Author    string    `json:"author"`
	Body      string    `json:"body"`
	At        time.Time `json:"at"`
	Reactions []string  `json:"reactions"`
}

type storedRun struct {
	ID         int64     `json:"id"`
	Workflow   string    `json:"workflow"`
	Branch     string    `json:"branch"`
	Event      string    `json:"event"`
	Started    time.Time `json:"started"`
	Conclusion string    `json:"conclusion"`
}

type storedArtifact struct {
	ID      int64     `json:"id"`
	Name    string    `json:"name"`
	Run     int64     `json:"run"`
	File    string    `json:"file"`
	Created time.Time `json:"created"`
	Expired bool      `json:"expired"`
}

// gitHub is the fake, with a stored watch's issues, runs and artifacts put back.
type gitHub struct {
	*githubtest.Server
	t      *testing.T
	stored storedGitHub
	// used is false for a watch that has only a webhook.
	used bool
}

func restoreGitHub(t *testing.T, folder string) *gitHub {
	t.Helper()
	stored := decode[storedGitHub](t, testbed.Read(t, released(folder, "github.json")))
	g := &gitHub{
		Server: githubtest.New(stored.Now),
		t:      t,
		stored: stored,
		used:   len(stored.Issues) > 0,
	}
	t.Cleanup(g.Close)

	g.Do(func() {
		g.restoreIssues()
		g.restoreRuns()
		g.restoreArtifacts(folder)
		g.Writers["maintainer"] = true
		g.Now = stored.Now
	})

	return g
}

// restoreIssues opens the issues in their order, which gives each its old number.
func (g *gitHub) restoreIssues() {
	for _, stored := range g.stored.Issues {
		issue := g.OpenIssue(stored.Author, stored.Title, stored.Body)

		for _, said := range stored.Comments {
			comment := g.Comment(issue, said.Author, said.Body)
			comment.ID = said.ID
			comment.At = said.At
			comment.Reactions = said.Reactions
		}

		issue.Labels = stored.Labels
		issue.Closed = stored.Closed
		issue.Updated = stored.Updated
	}
}

// restoreRuns starts the runs in their order, which gives each its old number.
func (g *gitHub) restoreRuns() {
	for _, stored := range g.stored.Runs {
		run := g.Start(stored.Workflow, stored.Branch, stored.Event)
		run.ID = stored.ID
		run.Started = stored.Started
		run.Conclusion = stored.Conclusion
	}
}

func (g *gitHub) restoreArtifacts(folder string) {
	for _, stored := range g.stored.Artifacts {
		maker := slices.IndexFunc(g.Runs, func(run *githubtest.Run) bool { return run.ID == stored.Run })
		zip := testbed.Read(g.t, released(folder, stored.File))

		artifact := g.Plant(g.Runs[maker], stored.Name, []byte(zip))
		artifact.ID = stored.ID
		artifact.Created = stored.Created
		artifact.Expired = stored.Expired
	}
}

// nextMorning moves the clock to when the next day's cycle is due, and returns that time.
func (g *gitHub) nextMorning() (due time.Time) {
	const day = 24 * time.Hour

	g.Do(func() {
		due = g.Now.Truncate(day).Add(day + 6*time.Hour)
		g.Now = due
	})

	return due
}

// startRun starts a scheduled run at the real time, since that is the only clock that the action reads.
func (g *gitHub) startRun() (run *githubtest.Run) {
	g.t.Helper()
	now := time.Now().UTC()
	if now.Before(g.stored.Now) {
		g.t.Fatalf("this machine's clock says %v, which is before the files were written at %v", now, g.stored.Now)
	}

	g.Do(func() {
		if now.After(g.Now) {
			g.Now = now
		}
		run = g.Start("operator.yml", "main", "schedule")
	})

	return run
}

// jobEnv returns the variables that a runner gives a job of the run.
func (g *gitHub) jobEnv(run *githubtest.Run) []string {
	var env []string
	for name, value := range g.Env(run) {
		env = append(env, name+"="+value)
	}
	return env
}

// issueState is what people have been told through an issue.
type issueState struct {
	Number   int
	Closed   bool
	Comments int
}

// issues returns the state of every issue, oldest first.
func (g *gitHub) issues() []issueState {
	var states []issueState

	g.Do(func() {
		for _, issue := range g.Issues {
			states = append(states, issueState{
				Number:   issue.Number,
				Closed:   issue.Closed,
				Comments: len(issue.Comments),
			})
		}
	})

	return states
}
