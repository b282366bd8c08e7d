package page

import (
	"fmt"
	"math"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/report"
)

// checkRow is the history of one of the noisiest checks.
type checkRow struct {
	Name, Rate string
	// Cells shows where the check was red.
	Cells  chart
	Scores scorePlot
}

// scorePlot has a bar for each column, from the baseline's score down to the lowest red one.
type scorePlot struct {
	Drops chart
	// Low and High are the ends of the scale.
	Low, High string
	// Last is the latest drop in words.
	Last string
}

func checkRows(columns []column, s history.Scorecard) []checkRow {
	var rows []checkRow
	for i, cells := range newGrid(s.Noisiest).rows(columns) {
		check := s.Noisiest[i]
		rate := "red in " + report.Rate(check.Red, s.Judged, "judged cycles")

		rows = append(rows, checkRow{
			Name:   alert.InPlainText.Check(check.Check),
			Rate:   rate,
			Cells:  chart{Class: "cells", Label: rate, Boxes: cellBoxes(columns, cells)},
			Scores: plotScores(columns, cells),
		})
	}

	return rows
}

// cellBoxes draws the columns in which a check was red or was not tested. The green ones stay empty.
func cellBoxes(columns []column, cells []cell) []box {
	var boxes []box
	for i, found := range cells {
		switch {
		case found.reds > 0:
			boxes = append(boxes, redBox(columns[i], found))
		case !found.tested:
			boxes = append(boxes, columns[i].box("unjudged", "not judged"))
		}
	}

	return boxes
}

// redBox is faint for a rare red, and solid from three reds in ten cycles.
func redBox(c column, found cell) box {
	cycles := len(c.entries)

	b := c.box(found.class(), fmt.Sprintf("red in %d of %s", found.reds, display.Count(cycles, "cycle")))
	b.opacity = min(0.4+2*float64(found.reds)/float64(cycles), 1)

	return b
}

// class gives a red cell the colour of a drift if a verdict rested on the check, and otherwise that of a draw.
func (c cell) class() string {
	if c.fell {
		return string(cycle.Drift)
	}

	return string(cycle.Draw)
}

func plotScores(columns []column, cells []cell) scorePlot {
	low, high := scale(cells)
	plot := scorePlot{
		Drops: chart{Class: "drops", Label: "Scores against the baseline", Capped: true},
		Low:   alert.Score(&low),
		High:  alert.Score(&high),
	}

	for i, found := range cells {
		red := found.lowest
		if red == nil {
			continue
		}

		plot.Last = alert.Score(red.Before) + " → " + alert.Score(red.After)

		bar := columns[i].box(found.class(), plot.Last)
		bar.top = full * (high - max(*red.Before, *red.After)) / (high - low)
		bar.height = max(full*math.Abs(*red.Before-*red.After)/(high-low), 1)
		plot.Drops.Boxes = append(plot.Drops.Boxes, bar)
	}

	return plot
}

// scale returns the range from 0 to 1, widened to take in every score.
func scale(cells []cell) (low, high float64) {
	high = 1
	for _, found := range cells {
		if red := found.lowest; red != nil {
			low = min(low, *red.Before, *red.After)
			high = max(high, *red.Before, *red.After)
		}
	}

	return low, high
}
