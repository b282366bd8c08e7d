package github

import (
	"testing"

	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/test/testbed"
)

func TestServiceRepliesAreReadInEveryFormThatProtobufAllows(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name     string
		answer   string
		want     serviceReply
		rejected bool
	}{
		{name: "an id as a string", answer: `{"artifact_id":"42"}`, want: serviceReply{ID: "42"}},
		{name: "an id as a number", answer: `{"artifact_id":42}`, want: serviceReply{ID: "42"}},
		{name: "an id that is null", answer: `{"ok":true,"artifact_id":null}`, want: serviceReply{OK: true}},
		{name: "an id that is no number", answer: `{"artifact_id":"42 and more"}`, rejected: true},
		{
			name:   "keys in camel case",
			answer: `{"signedUploadUrl":"address","artifactId":"42"}`,
			want:   serviceReply{UploadURL: "address", ID: "42"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			var got serviceReply
			err := jsonio.Unmarshal([]byte(tt.answer), &got)

			testbed.Equal(t, "rejected", err != nil, tt.rejected)
			testbed.Same(t, "the reply", got, tt.want)
		})
	}
}

func TestAServiceRequestHasOnlyItsMethodsFields(t *testing.T) {
	t.Parallel()

	got, err := jsonio.Marshal(serviceRequest{serviceJob: serviceJob{RunID: "r", JobID: "j"}, Name: "n", Version: 4})

	testbed.Must(t, err)
	want := `{"workflow_run_backend_id":"r","workflow_job_run_backend_id":"j","name":"n","version":4}`
	testbed.Equal(t, "the body", string(got), want)
}
