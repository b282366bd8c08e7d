package issues

import (
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestAMarkerKeepsItsBytes(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name   string
		marker marker
		want   string
	}{
		{
			name:   "the list of holds",
			marker: marker{Watch: "w", Kind: holdsKind},
			want:   `{"watch":"w","kind":"holds"}`,
		},
		{
			name: "an incident",
			marker: marker{
				Watch:    "w",
				Kind:     cycle.IncidentRefusal,
				Key:      "k",
				At:       time.Date(2027, time.January, 4, 6, 0, 0, 0, time.UTC),
				Digest:   "d",
				Previous: 7,
			},
			want: `{"watch":"w","kind":"refusal","key":"k","at":"2027-01-04T06:00:00Z","digest":"d","previous":7}`,
		},
		{
			name:   "a name that would end the comment",
			marker: marker{Watch: "a --> <b>&", Kind: holdsKind},
			want:   `{"watch":"a --\u003e \u003cb\u003e\u0026","kind":"holds"}`,
		},
	}
	for _, tt := range tests {
		line := tt.marker.line()
		testbed.Equal(t, tt.name, line, "<!-- operator "+tt.want+" -->\n")

		read, marked := readMarker(line + "The body. -->")
		testbed.Equal(t, tt.name+" is marked", marked, true)
		testbed.Same(t, tt.name+", read back", read, tt.marker)
	}
}

func TestOnlyAWholeMarkerAtTheStartCounts(t *testing.T) {
	t.Parallel()

	for _, body := range []string{"", `See <!-- operator {"watch":"w"} -->`, `<!-- operator {"watch":"w" -->`} {
		_, marked := readMarker(body)
		testbed.Equal(t, body+" is marked", marked, false)
	}
}
