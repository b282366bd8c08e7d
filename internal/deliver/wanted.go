package deliver

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/journal"
)

// clockSlack allows for a runner whose clock is ahead of GitHub's.
const clockSlack = time.Hour

// TakeAnswers journals the /wanted comments that people with write access have
// left on this watch's issues, each once, and acknowledges them.
func (s *Issues) TakeAnswers(ctx context.Context, file *journal.File) error {
	j, err := file.Records()
	if err != nil || len(j.Entries) == 0 {
		return err
	}
	if err := s.identify(ctx, j); err != nil {
		return err
	}
	var since time.Time
	for _, e := range j.Entries {
		if !e.AnswersAt.IsZero() {
			since = e.AnswersAt.Add(-clockSlack)
		}
	}
	issues, err := s.GitHub.IssuesSince(ctx, s.author, since)
	if err != nil {
		return err
	}
	sweep := sweep{issues: s, file: file, journal: j, taken: map[string]bool{}, writers: map[string]bool{}}
	for _, answer := range j.Answers {
		sweep.taken[answer.ID] = true
	}
	for _, issue := range s.own(issues) {
		if issue.Comments == 0 {
			continue
		}
		comments, err := s.GitHub.Comments(ctx, issue.Number, since)
		if err != nil {
			return err
		}
		for _, comment := range comments {
			if err := sweep.take(ctx, issue.Number, comment); err != nil {
				return err
			}
		}
	}
	return nil
}

// sweep is one pass over the comments.
type sweep struct {
	issues  *Issues
	file    *journal.File
	journal *cycle.Journal
	taken   map[string]bool
	writers map[string]bool
}

func (s sweep) take(ctx context.Context, issue int, comment github.Comment) (err error) {
	var answers []cycle.Record
	for i, said := range parseWanted(comment.Body) {
		if said.key == "" {
			said.key = s.subject(issue, comment.CreatedAt)
		}
		head := cycle.NewHead(cycle.KindAnswer, fmt.Sprint("comment-", comment.ID, "-", i))
		if e, err := s.journal.Find(said.key); err == nil && !s.taken[head.ID] {
			answers = append(answers, cycle.Answer{Head: head, Key: e.Key, Wanted: said.wanted, At: comment.CreatedAt, By: comment.User.Login})
		}
	}
	if len(answers) == 0 {
		return nil
	}
	login := comment.User.Login
	if _, known := s.writers[login]; !known {
		if s.writers[login], err = s.issues.GitHub.CanWrite(ctx, login); err != nil {
			return err
		}
	}
	if !s.writers[login] {
		return nil
	}
	if err := s.file.Append(answers...); err != nil {
		return err
	}
	_ = s.issues.GitHub.Acknowledge(ctx, comment.ID) // a courtesy, which a locked issue refuses
	return nil
}

// subject returns the cycle that an issue showed at a given time, or "".
func (s sweep) subject(issue int, at time.Time) (key string) {
	for _, r := range s.journal.Receipts {
		// GitHub dates a comment to the second.
		if r.Sink == s.issues.Name() && r.Ref == strconv.Itoa(issue) && r.Step != cycle.StepClose && !r.At.Truncate(time.Second).After(at) {
			key = r.Key
		}
	}
	return key
}

type wanted struct {
	wanted cycle.Wanted
	key    string
}

var (
	wantedLine = regexp.MustCompile("(?i)^ {0,3}/wanted[\\s\\p{Z}]+(yes|no|unsure)(?:[\\s\\p{Z}]+`?([^\\s`]+)`?)?\\s*$")
	fenceLine  = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})")
)

// parseWanted finds the answers in a comment. One in a quotation or in code is only being talked about.
func parseWanted(body string) (answers []wanted) {
	fence := ""
	for line := range strings.Lines(body) {
		if match := fenceLine.FindStringSubmatch(line); match != nil && strings.HasPrefix(match[1], fence) {
			if fence == "" {
				fence = match[1]
			} else {
				fence = ""
			}
		} else if match := wantedLine.FindStringSubmatch(line); match != nil && fence == "" {
			if word := cycle.Wanted(strings.ToLower(match[1])); word.Valid() {
				answers = append(answers, wanted{word, match[2]})
			}
		}
	}
	return answers
}
