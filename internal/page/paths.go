package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// path is one layer of a trend, in the language of SVG paths.
type path struct{ Class, Data string }

// draw returns the layers of a series' chart, from the back to the front.
func (s series) draw(y axis, approved map[*cycle.Entry]bool) []path {
	layers := []path{
		{Class: "band", Data: s.each(func(p point) string { return p.drawBand(y) })},
		{Class: "middle", Data: "M0 50H100"},
		{Class: "approval", Data: s.each(func(p point) string { return p.drawApproval(approved) })},
		{Class: "range", Data: s.each(func(p point) string { return p.drawRange(y) })},
		{Class: "value", Data: s.drawLine(y)},
		{Class: "points", Data: s.each(func(p point) string { return p.drawMean(y) })},
		{Class: "wake", Data: s.each(func(p point) string { return p.drawWake(y) })},
	}

	return slices.DeleteFunc(layers, func(layer path) bool { return layer.Data == "" })
}

func (s series) each(draw func(point) string) string {
	var data strings.Builder
	for _, p := range s.points {
		data.WriteString(draw(p))
	}

	return data.String()
}

// drawLine joins the columns' means, and breaks off where a column has none.
func (s series) drawLine(y axis) string {
	var data strings.Builder

	command := "M"
	for _, p := range s.points {
		if len(p.values) == 0 {
			command = "M"
			continue
		}

		fmt.Fprintf(&data, "%s%.2f %.1f", command, p.centre(), y.at(mean(p.values)))
		command = "L"
	}

	return data.String()
}

func (p point) drawBand(y axis) string {
	if p.banded == 0 {
		return ""
	}

	low, high := p.band()

	return fmt.Sprintf("M%.2f %.1fH%.2fV%.1fH%.2fZ", p.left, y.at(high), p.left+p.width, y.at(low), p.left)
}

// drawApproval draws a line just before the column's first cycle under a new baseline.
func (p point) drawApproval(approved map[*cycle.Entry]bool) string {
	i := slices.IndexFunc(p.entries, func(e *cycle.Entry) bool { return approved[e] })
	if i < 0 {
		return ""
	}

	return fmt.Sprintf("M%.2f 0V100", p.left+p.width*float64(i)/float64(len(p.entries)))
}

func (p point) drawRange(y axis) string {
	if len(p.values) < 2 {
		return ""
	}

	return fmt.Sprintf("M%.2f %.1fV%.1f", p.centre(), y.at(slices.Min(p.values)), y.at(slices.Max(p.values)))
}

func (p point) drawMean(y axis) string {
	if len(p.values) == 0 {
		return ""
	}

	return dot(p.centre(), y.at(mean(p.values)))
}

// drawWake marks the mean of the column's cycles that woke somebody. A wake with no value is on the bottom edge.
func (p point) drawWake(y axis) string {
	if p.count((*cycle.Entry).Wakes) == 0 {
		return ""
	}
	if len(p.woken) == 0 {
		return dot(p.centre(), full)
	}

	return dot(p.centre(), y.at(mean(p.woken)))
}

// dot is a stroke of almost no length. Its round ends stay round when the chart is stretched, as a circle would not.
func dot(x, y float64) string { return fmt.Sprintf("M%.2f %.1fh.001", x, y) }
