package githubtest

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Signature is the secret part of every blob address.
const Signature = "signatureOfTheBlobHost"

const artifactService = "/twirp/github.actions.results.api.v1.ArtifactService/"

// serviceRequest is the body of a call to the artifact service.
type serviceRequest struct {
	RunID   string    `json:"workflow_run_backend_id"`
	Name    string    `json:"name"`
	Expires time.Time `json:"expires_at"`
	Size    string    `json:"size"`
	Hash    string    `json:"hash"`
}

func (s *Server) routeUploads() {
	s.routeService("CreateArtifact", s.createArtifact)
	s.routeService("FinalizeArtifact", s.finalizeArtifact)
	s.mux.HandleFunc("/blob/{artifact_id}", s.serveBlob)
}

// routeService serves a method of the artifact service to a job that has its run's token.
func (s *Server) routeService(method string, h func(in serviceRequest, run *Run) (int, object)) {
	s.mux.HandleFunc("POST "+artifactService+method, func(w http.ResponseWriter, r *http.Request) {
		var in serviceRequest
		err := decodeBody(r, &in)
		run := find(s.Runs, func(run *Run) bool { return run.backendID() == in.RunID })
		if err != nil || run == nil || r.Header.Get("Authorization") != "Bearer "+run.runtimeToken() {
			answer(w, http.StatusUnauthorized, serviceError("unauthenticated", "not this job's token"))
			return
		}

		status, body := h(in, run)
		answer(w, status, body)
	})
}

func serviceError(code, message string) object { return object{"code": code, "msg": message} }

// upload returns the newest artifact of that name from the run's current attempt, or nil.
func (s *Server) upload(run *Run, name string) *Artifact {
	var newest *Artifact
	for _, a := range s.Artifacts {
		if a.Run == run && a.Attempt == run.Attempt && a.Name == name {
			newest = a
		}
	}

	return newest
}

func (s *Server) createArtifact(in serviceRequest, run *Run) (int, object) {
	if s.upload(run, in.Name) != nil {
		const taken = "an artifact with this name already exists on the workflow run"
		return http.StatusConflict, serviceError("already_exists", taken)
	}
	if strings.ContainsAny(in.Name, "\":<>|*?\\/\r\n") {
		return http.StatusBadRequest, serviceError("invalid_argument", "the name is not valid")
	}

	a := &Artifact{
		ID:      s.newID(),
		Name:    in.Name,
		Run:     run,
		Attempt: run.Attempt,
		Expires: in.Expires,
		blocks:  map[string][]byte{},
	}
	s.Artifacts = append(s.Artifacts, a)

	return http.StatusOK, object{"ok": true, "signed_upload_url": s.signedURL(a)}
}

func (s *Server) finalizeArtifact(in serviceRequest, run *Run) (int, object) {
	a := s.upload(run, in.Name)
	if a == nil || in.Hash != digest(a.Zip) || in.Size != strconv.Itoa(len(a.Zip)) {
		return http.StatusBadRequest, serviceError("invalid_argument", "the size or the hash is wrong")
	}

	a.digest = in.Hash
	a.Created = s.tick()
	a.blocks = nil

	return http.StatusOK, object{"ok": true, "artifact_id": strconv.FormatInt(a.ID, 10)}
}

func (s *Server) signedURL(a *Artifact) string {
	return fmt.Sprintf("%s/blob/%d?sig=%s", s.blobURL, a.ID, Signature)
}

// serveBlob is the blob host. It refuses a request that brings a token, which would have leaked to it.
func (s *Server) serveBlob(w http.ResponseWriter, r *http.Request) {
	a := s.artifact(r)
	query := r.URL.Query()
	body, _ := io.ReadAll(r.Body) // it is in memory by now

	switch {
	case a == nil || query.Get("sig") != Signature || r.Header.Get("Authorization") != "":
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodGet:
		_, _ = w.Write(a.Zip)
	case query.Get("comp") == "block":
		a.blocks[query.Get("blockid")] = body
		w.WriteHeader(http.StatusCreated)
	case query.Get("comp") == "blocklist":
		w.WriteHeader(a.joinBlocks(body))
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}

// joinBlocks makes the zip from the blocks that an XML list names, and returns the status to answer with.
func (a *Artifact) joinBlocks(blockList []byte) int {
	var list struct{ Latest []string }
	if err := xml.Unmarshal(blockList, &list); err != nil {
		return http.StatusBadRequest
	}

	a.Zip = nil
	for _, id := range list.Latest {
		a.Zip = append(a.Zip, a.blocks[id]...)
	}

	return http.StatusCreated
}
