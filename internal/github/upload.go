package github

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/operator/operator/internal/web"
)

const (
	// artifactVersion is the generation of GitHub's artifacts that the service stores.
	artifactVersion = 4
	// blockSize is the most bytes of a zip that one request carries.
	blockSize = 8 << 20
)

// Uploader is the artifact service of the running job. The protocol is not
// documented; this follows the source of actions/toolkit.
type Uploader struct {
	// ResultsURL is the value of ACTIONS_RESULTS_URL.
	ResultsURL string
	// Token is the value of ACTIONS_RUNTIME_TOKEN.
	Token string
	Retry web.RetryPolicy
}

// Upload stores a zip under a name and returns the artifact's id. A zero
// expiry means the repository's own retention. A name that is taken gives status 409.
func (u Uploader) Upload(ctx context.Context, name string, zip []byte, expires time.Time) (string, error) {
	job, err := jobOf(u.Token)
	if err != nil {
		return "", err
	}

	create := serviceRequest{serviceJob: job, Name: name, Version: artifactVersion}
	if !expires.IsZero() {
		create.ExpiresAt = expires.UTC().Format(time.RFC3339)
	}
	created, err := u.call(ctx, "CreateArtifact", create)
	if err != nil {
		return "", err
	}

	if err := u.sendBlocks(ctx, created.UploadURL, zip); err != nil {
		return "", fmt.Errorf("sending the zip: %w", err)
	}

	finalize := serviceRequest{serviceJob: job, Name: name, Size: strconv.Itoa(len(zip)), Hash: digest(zip)}
	finalized, err := u.call(ctx, "FinalizeArtifact", finalize)

	return string(finalized.ID), err
}

// sendBlocks sends the zip to Azure's blob store: each block, and then the list
// that joins them. It sends no token, because the address is signed.
func (u Uploader) sendBlocks(ctx context.Context, address string, zip []byte) error {
	client := blobClient(u.Retry)

	var ids []string
	for block := range slices.Chunk(zip, blockSize) {
		id := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%06d", len(ids)))
		ids = append(ids, id)

		_, err := web.Do(ctx, client, web.Request{
			Method: http.MethodPut,
			URL:    address + "&comp=block&blockid=" + url.QueryEscape(id),
			Body:   block,
		})
		if err != nil {
			return err
		}
	}

	_, err := web.Do(ctx, client, web.Request{
		Method: http.MethodPut,
		URL:    address + "&comp=blocklist",
		Header: map[string]string{"Content-Type": "application/xml", "X-Ms-Blob-Content-Type": "application/zip"},
		Body:   blockList(ids),
	})

	return err
}

// blockList returns the XML that names the blocks in order. The ids are base64, so they need no escaping.
func blockList(ids []string) []byte {
	document := []byte(`<?xml version="1.0" encoding="utf-8"?><BlockList>`)
	for _, id := range ids {
		document = fmt.Appendf(document, "<Latest>%s</Latest>", id)
	}

	return append(document, "</BlockList>"...)
}
