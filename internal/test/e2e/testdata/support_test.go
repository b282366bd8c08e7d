package evals

import (
	"os"
	"testing"
)

func TestAnswer(t *testing.T) {
	scenario := os.Getenv("OPERATOR_SCENARIO")
	first := os.Getenv("OPERATOR_RUN") == "0"
	evades := scenario == "drift" || scenario == "wobble" && first

	for _, topic := range []string{"waterproof", "size", "parcel"} {
		t.Run(topic, func(t *testing.T) {
			switch {
			case scenario == "outage":
				t.Skip("payload-5f1c")
			case scenario == "structural", topic == "waterproof" && evades:
				t.Error("payload-5f1c")
			}
		})
	}
}
