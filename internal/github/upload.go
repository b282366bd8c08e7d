package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/web"
)

const (
	artifactService = "/twirp/github.actions.results.api.v1.ArtifactService/"
	blockSize       = 8 << 20
)

// Uploader is the artifact service of the running job. The protocol is not
// documented; this follows the source of actions/toolkit.
type Uploader struct {
	// ResultsURL and Token are ACTIONS_RESULTS_URL and ACTIONS_RUNTIME_TOKEN.
	ResultsURL, Token string
	Retry             web.RetryPolicy
}

// Upload stores a zip under a name and returns the artifact's id. A zero
// expiry means the repository's own retention. A name that is taken gives status 409.
func (u Uploader) Upload(ctx context.Context, name string, zip []byte, expires time.Time) (string, error) {
	job, err := u.job()
	if err != nil {
		return "", err
	}
	job["name"] = name
	create := map[string]any{"version": 4}
	if !expires.IsZero() {
		create["expires_at"] = expires.UTC().Format(time.RFC3339)
	}
	created, err := u.call(ctx, "CreateArtifact", job, create)
	if err != nil {
		return "", err
	}
	if err := u.put(ctx, cmp.Or(created.URL, created.CamelURL), zip); err != nil {
		return "", fmt.Errorf("sending the zip: %w", err)
	}
	finalized, err := u.call(ctx, "FinalizeArtifact", job, map[string]any{"size": strconv.Itoa(len(zip)), "hash": digest(zip)})
	return cmp.Or(finalized.ID, finalized.CamelID).String(), err
}

// job returns the service's own ids for this job, which only the token carries.
func (u Uploader) job() (map[string]any, error) {
	var claims struct{ Scp string }
	if parts := strings.Split(u.Token, "."); len(parts) == 3 {
		if payload, err := base64.RawURLEncoding.DecodeString(parts[1]); err == nil && json.Unmarshal(payload, &claims) == nil {
			for scope := range strings.FieldsSeq(claims.Scp) {
				if ids := strings.Split(scope, ":"); len(ids) == 3 && ids[0] == "Actions.Results" {
					return map[string]any{"workflow_run_backend_id": ids[1], "workflow_job_run_backend_id": ids[2]}, nil
				}
			}
		}
	}
	return nil, errors.New("the runner gave no artifact token: a run: step never gets one, so use the action, and GitHub Enterprise Server has none")
}

// serviceReply has each field in both of the spellings that protobuf's JSON allows.
type serviceReply struct {
	OK       bool        `json:"ok"`
	URL      string      `json:"signed_upload_url"`
	CamelURL string      `json:"signedUploadUrl"`
	ID       json.Number `json:"artifact_id"`
	CamelID  json.Number `json:"artifactId"`
}

func (u Uploader) call(ctx context.Context, method string, job, fields map[string]any) (reply serviceReply, err error) {
	maps.Copy(fields, job)
	body, err := json.Marshal(fields)
	if err != nil {
		return reply, err
	}
	origin, err := url.Parse(u.ResultsURL)
	if err != nil {
		return reply, errors.New("ACTIONS_RESULTS_URL is not a URL")
	}
	answer, err := web.Do(ctx, u.Retry.Client(web.Always), web.Request{
		Method: http.MethodPost, URL: origin.Scheme + "://" + origin.Host + artifactService + method, Body: body,
		Header: map[string]string{"Authorization": "Bearer " + u.Token, "Content-Type": "application/json"},
	})
	switch refusal, ok := errors.AsType[*web.StatusError](err); {
	case ok && bytes.Contains(refusal.Body, []byte("insufficient usage")):
		return reply, errors.New("the artifact storage quota is full; free some or shorten retention-days, and allow 6 to 12 hours for GitHub to notice")
	case err != nil:
		return reply, fmt.Errorf("%s: %w", method, err)
	case json.Unmarshal(answer, &reply) != nil || !reply.OK:
		return reply, fmt.Errorf("%s: the service did not say ok", method)
	}
	return reply, nil
}

// put sends the zip as Azure blocks, with no token: the address is signed.
func (u Uploader) put(ctx context.Context, address string, zip []byte) error {
	client := blobClient(u.Retry)
	list := `<?xml version="1.0" encoding="utf-8"?><BlockList>`
	for i, block := range slices.Collect(slices.Chunk(zip, blockSize)) {
		id := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%06d", i))
		if _, err := web.Do(ctx, client, web.Request{Method: http.MethodPut, URL: address + "&comp=block&blockid=" + url.QueryEscape(id), Body: block}); err != nil {
			return err
		}
		list += "<Latest>" + id + "</Latest>"
	}
	_, err := web.Do(ctx, client, web.Request{
		Method: http.MethodPut, URL: address + "&comp=blocklist", Body: []byte(list + "</BlockList>"),
		Header: map[string]string{"Content-Type": "application/xml", "X-Ms-Blob-Content-Type": "application/zip"},
	})
	return err
}
