package config

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

func (t table) boolean(key string, fallback bool) bool {
	if value, ok := get[bool](t, key, "must be true or false, with no quotes"); ok {
		return value
	}

	return fallback
}

// integer reads a whole number from least to most.
func (t table) integer(key string, fallback, least, most int) int {
	value, ok := get[int64](t, key, "must be a whole number, with no quotes")
	if !ok {
		return fallback
	}
	if value < int64(least) || value > int64(most) {
		t.fault(key, "must be from %d to %d", least, most)
		return fallback
	}

	return int(value)
}

// count reads a whole number from 1 up.
func (t table) count(key string, fallback int) int { return t.integer(key, fallback, 1, maxCount) }

// number reads a finite number from 0 up.
func (t table) number(key string, fallback float64) float64 {
	if !t.has(key) {
		return fallback
	}

	value, isNumber := asNumber(t.values[key])
	if !isNumber || value < 0 {
		t.fault(key, "must be a number from 0 up, such as 0.05")
		return fallback
	}

	return value
}

// asNumber returns a value that is a finite number, whole or not.
func asNumber(value any) (float64, bool) {
	switch number := value.(type) {
	case int64:
		return float64(number), true
	case float64:
		return number, !math.IsNaN(number) && !math.IsInf(number, 0)
	default:
		return 0, false
	}
}

// text reads a string that is not blank, and trims it.
func (t table) text(key, fallback string) string {
	value, ok := get[string](t, key, "must be text in quotes")
	if !ok {
		return fallback
	}

	value = strings.TrimSpace(value)
	if value == "" {
		t.fault(key, "must not be empty")
		return fallback
	}

	return value
}

// path reads a path as Windows writes it too, since the file is shared between machines.
func (t table) path(key, fallback string) string {
	return strings.ReplaceAll(t.text(key, fallback), `\`, "/")
}

// word reads one of the choices, in any letter case.
func (t table) word(key, fallback string, choices ...string) string {
	value := strings.ToLower(t.text(key, fallback))
	if value != fallback && !slices.Contains(choices, value) {
		t.fault(key, "must be one of %s", strings.Join(choices, ", "))
		return fallback
	}

	return value
}

// secretlessWord is word for a key where people paste a secret URL, which the fault must not repeat.
func (t table) secretlessWord(key string, choices ...string) string {
	if strings.Contains(fmt.Sprint(t.values[key]), "/") {
		const message = "%s names a format (%s), not an address; the URL is a secret and goes in OPERATOR_WEBHOOK_URL"
		t.faultAtKey(key, fmt.Sprintf(message, key, strings.Join(choices, " or ")))

		return ""
	}

	return t.word(key, "", choices...)
}

// duration reads a length of time, such as "45m" or "1H 30M".
func (t table) duration(key string, fallback time.Duration) time.Duration {
	const want = `must be a length of time in quotes, such as "90s", "45m" or "2h"`
	text, ok := get[string](t, key, want)
	if !ok {
		return fallback
	}

	value, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || value <= 0 {
		t.fault(key, want)
		return fallback
	}

	return value
}

// zone reads the name of a time zone.
func (t table) zone(key, fallback string) string {
	name := t.text(key, fallback)
	if _, err := loadZone(name); err != nil {
		t.fault(key, "%v", err)
		return fallback
	}

	return name
}

// moment reads a day or a time, quoted or not, and returns it in the first layout.
func (t table) moment(key, want string, layouts ...string) string {
	if !t.has(key) {
		return ""
	}

	text := strings.TrimSpace(fmt.Sprint(t.values[key]))
	for _, layout := range layouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at.Format(layouts[0])
		}
	}

	t.fault(key, "%s", want)

	return ""
}
