package githubtest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
)

// Run is a workflow run, at its latest attempt.
type Run struct {
	ID                      int64
	Number, Attempt         int
	Workflow, Branch, Event string
	Fork                    bool
	Started                 time.Time
	// Conclusion is empty while it runs.
	Conclusion string
}

// Artifact is an upload. It is listed once it has been finalized, and until it is Deleted.
type Artifact struct {
	ID               int64
	Name             string
	Run              *Run
	Attempt          int
	Zip              []byte
	Created, Expires time.Time
	Expired, Deleted bool

	blocks map[string][]byte
	digest string
}

// Start begins a new run of a workflow file.
func (s *Server) Start(workflow, branch, event string) *Run {
	run := &Run{ID: s.id(), Number: 1, Attempt: 1, Workflow: ".github/workflows/" + workflow, Branch: branch, Event: event, Started: s.tick()}
	for _, earlier := range s.Runs {
		if earlier.Workflow == run.Workflow {
			run.Number = earlier.Number + 1
		}
	}
	s.Runs = append(s.Runs, run)
	return run
}

// Rerun begins another attempt. Re-running all jobs takes away the run's artifacts.
func (s *Server) Rerun(run *Run, allJobs bool) {
	run.Attempt, run.Started, run.Conclusion = run.Attempt+1, s.tick(), ""
	for _, a := range s.Artifacts {
		a.Deleted = a.Deleted || allJobs && a.Run == run
	}
}

// Plant adds a finished artifact.
func (s *Server) Plant(run *Run, name string, zip []byte) *Artifact {
	a := &Artifact{ID: s.id(), Name: name, Run: run, Attempt: run.Attempt, Zip: zip, Created: s.tick(), digest: digest(zip)}
	s.Artifacts = append(s.Artifacts, a)
	return a
}

// Listed returns the artifacts that the API shows, oldest first.
func (s *Server) Listed() []*Artifact {
	return slices.DeleteFunc(slices.Clone(s.Artifacts), func(a *Artifact) bool { return a.digest == "" || a.Deleted })
}

func digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// Env returns what a runner sets for a job of the run, less the paths on its own disk.
func (s *Server) Env(run *Run) map[string]string {
	return map[string]string{
		"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_API_URL": s.URL, "GITHUB_SERVER_URL": "https://github.example",
		"GITHUB_REPOSITORY": Repository, "GITHUB_ACTOR": "maintainer", "GITHUB_SHA": strings.Repeat("ab", 20), "GITHUB_RETENTION_DAYS": "90",
		"GITHUB_REF": "refs/heads/" + run.Branch, "GITHUB_REF_NAME": run.Branch, "GITHUB_EVENT_NAME": run.Event,
		"GITHUB_WORKFLOW_REF": Repository + "/" + run.Workflow + "@refs/heads/" + run.Branch,
		"GITHUB_RUN_ID":       fmt.Sprint(run.ID), "GITHUB_RUN_NUMBER": fmt.Sprint(run.Number), "GITHUB_RUN_ATTEMPT": fmt.Sprint(run.Attempt),
		"ACTIONS_RESULTS_URL": s.URL + "/", "ACTIONS_RUNTIME_TOKEN": runtimeToken(run), "INPUT_GITHUB-TOKEN": Token,
	}
}

func runtimeToken(run *Run) string {
	claims := fmt.Appendf(nil, `{"scp":"Actions.ExampleScope Actions.Results:run-%d:job-%d"}`, run.ID, run.Attempt)
	return "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".signature"
}

func (r *Run) show() object {
	shown := object{
		"id": r.ID, "run_number": r.Number, "run_attempt": r.Attempt, "path": r.Workflow, "event": r.Event, "head_branch": r.Branch,
		"run_started_at": stamp(r.Started), "status": "completed", "conclusion": r.Conclusion,
	}
	if r.Conclusion == "" {
		shown["status"], shown["conclusion"] = "in_progress", nil
	}
	return shown
}

func (a *Artifact) show() object {
	head := RepositoryID
	if a.Run.Fork {
		head++
	}
	return object{
		"id": a.ID, "name": a.Name, "digest": a.digest, "expired": a.Expired, "created_at": stamp(a.Created),
		"workflow_run": object{"id": a.Run.ID, "repository_id": RepositoryID, "head_repository_id": head, "head_branch": a.Run.Branch},
	}
}

func (s *Server) artifact(r *http.Request) *Artifact {
	id := int64(atoi(r.PathValue("artifact_id")))
	if i := slices.IndexFunc(s.Artifacts, func(a *Artifact) bool { return a.ID == id && !a.Deleted }); i >= 0 {
		return s.Artifacts[i]
	}
	return nil
}

func (s *Server) routeActions() {
	s.rest("GET /repos/{owner}/{repo}/actions/artifacts", func(w http.ResponseWriter, r *http.Request) (int, any) {
		name := r.URL.Query().Get("name")
		found := slices.DeleteFunc(s.Listed(), func(a *Artifact) bool { return name != "" && a.Name != name })
		slices.SortFunc(found, func(a, b *Artifact) int { return cmp.Compare(b.ID, a.ID) })
		return http.StatusOK, object{"total_count": len(found), "artifacts": page(w, r, found, (*Artifact).show)}
	})
	s.rest("GET /repos/{owner}/{repo}/actions/artifacts/{artifact_id}/{archive_format}", func(w http.ResponseWriter, r *http.Request) (int, any) {
		switch a := s.artifact(r); {
		case a == nil, a.Expired:
			return http.StatusGone, object{"message": "Artifact has expired"}
		default:
			w.Header().Set("Location", s.signed(a))
			return http.StatusFound, nil
		}
	})
	s.rest("GET /repos/{owner}/{repo}/actions/workflows/{workflow_id}/runs", func(w http.ResponseWriter, r *http.Request) (int, any) {
		found := slices.DeleteFunc(slices.Clone(s.Runs), func(run *Run) bool {
			return path.Base(run.Workflow) != r.PathValue("workflow_id") || run.Branch != r.URL.Query().Get("branch")
		})
		slices.Reverse(found)
		return http.StatusOK, object{"total_count": len(found), "workflow_runs": page(w, r, found, (*Run).show)}
	})
	s.rest("GET /repos/{owner}/{repo}/actions/runs/{run_id}", func(_ http.ResponseWriter, r *http.Request) (int, any) {
		for _, run := range s.Runs {
			if run.ID == int64(atoi(r.PathValue("run_id"))) {
				return http.StatusOK, run.show()
			}
		}
		return http.StatusNotFound, notFound
	})
}

// Signature is the secret part of every blob address.
const Signature = "signatureOfTheBlobHost"

func (s *Server) signed(a *Artifact) string {
	return fmt.Sprintf("%s/blob/%d?sig=%s", s.blobURL, a.ID, Signature)
}

type upload struct {
	RunID      string    `json:"workflow_run_backend_id"`
	Expires    time.Time `json:"expires_at"`
	Name       string
	Size, Hash string
}

func (s *Server) service(method string, h func(in upload, run *Run, named *Artifact) (int, object)) {
	s.mux.HandleFunc("POST /twirp/github.actions.results.api.v1.ArtifactService/"+method, func(w http.ResponseWriter, r *http.Request) {
		var in upload
		err := json.NewDecoder(r.Body).Decode(&in)
		i := slices.IndexFunc(s.Runs, func(run *Run) bool { return in.RunID == fmt.Sprint("run-", run.ID) })
		if err != nil || i < 0 || r.Header.Get("Authorization") != "Bearer "+runtimeToken(s.Runs[i]) {
			answer(w, http.StatusUnauthorized, object{"code": "unauthenticated", "msg": "not this job's token"})
			return
		}
		var named *Artifact
		for _, a := range s.Artifacts {
			if a.Run == s.Runs[i] && a.Attempt == a.Run.Attempt && a.Name == in.Name {
				named = a
			}
		}
		status, reply := h(in, s.Runs[i], named)
		answer(w, status, reply)
	})
}

func (s *Server) routeUploads() {
	s.service("CreateArtifact", func(in upload, run *Run, named *Artifact) (int, object) {
		if named != nil {
			return http.StatusConflict, object{"code": "already_exists", "msg": "an artifact with this name already exists on the workflow run"}
		}
		if strings.ContainsAny(in.Name, "\":<>|*?\\/\r\n") {
			return http.StatusBadRequest, object{"code": "invalid_argument", "msg": "the name is not valid"}
		}
		a := &Artifact{ID: s.id(), Name: in.Name, Run: run, Attempt: run.Attempt, Expires: in.Expires, blocks: map[string][]byte{}}
		s.Artifacts = append(s.Artifacts, a)
		return http.StatusOK, object{"ok": true, "signed_upload_url": s.signed(a)}
	})
	s.service("FinalizeArtifact", func(in upload, _ *Run, a *Artifact) (int, object) {
		if a == nil || in.Hash != digest(a.Zip) || in.Size != fmt.Sprint(len(a.Zip)) {
			return http.StatusBadRequest, object{"code": "invalid_argument", "msg": "the size or the hash is wrong"}
		}
		a.digest, a.Created, a.blocks = in.Hash, s.tick(), nil
		return http.StatusOK, object{"ok": true, "artifact_id": fmt.Sprint(a.ID)}
	})
	s.mux.HandleFunc("/blob/{artifact_id}", s.serveBlob)
}

func (s *Server) serveBlob(w http.ResponseWriter, r *http.Request) {
	a, query := s.artifact(r), r.URL.Query()
	body, _ := io.ReadAll(r.Body)
	var list struct{ Latest []string }
	switch {
	case a == nil || query.Get("sig") != Signature || r.Header.Get("Authorization") != "":
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodGet:
		_, _ = w.Write(a.Zip)
	case query.Get("comp") == "block":
		a.blocks[query.Get("blockid")] = body
		w.WriteHeader(http.StatusCreated)
	case query.Get("comp") == "blocklist" && xml.Unmarshal(body, &list) == nil:
		a.Zip = nil
		for _, id := range list.Latest {
			a.Zip = append(a.Zip, a.blocks[id]...)
		}
		w.WriteHeader(http.StatusCreated)
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}
