package deliver

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

func TestParseWanted(t *testing.T) {
	for body, want := range map[string]string{
		"/wanted yes":                            "[{yes }]",
		"Thanks!\r\n /Wanted  NO\u00a0`k1` \r\n": "[{no k1}]",
		"> Would you?\n\n/wanted unsure k":       "[{unsure k}]",
		"/wanted yes a\n/wanted no b":            "[{yes a} {no b}]",
		"```\n/wanted no\n```\n/wanted yes":      "[{yes }]",
		"````\n```\n/wanted yes\n````":           "[]",
		"> /wanted yes":                          "[]",
		"    /wanted yes":                        "[]",
		"Type `/wanted yes` here":                "[]",
		"/wanted yesterday":                      "[]",
		"/wanted yes|no|unsure":                  "[]",
	} {
		testbed.Equal(t, body, fmt.Sprint(parseWanted(body)), want)
	}
}

func FuzzWanted(f *testing.F) {
	f.Add("/wanted yes `k`\r\n~~~\n/wanted no\n~~~")
	f.Fuzz(func(t *testing.T, body string) {
		for _, answer := range parseWanted(body) {
			testbed.Equal(t, "valid", answer.wanted.Valid(), true)
		}
		testbed.Equal(t, "answers in a quotation", len(parseWanted("> "+strings.ReplaceAll(body, "\n", "\n> "))), 0)
	})
}
