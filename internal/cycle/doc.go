// Package cycle is the operator's vocabulary and the records written in it:
// what a run showed, what a cycle concluded and what was decided.
//
// A check is one assertion on one case. A run measures checks, and gives an
// observation of each. A cycle is one or more runs, a verdict on them, and a
// decision whether to wake somebody.
//
// Everything here is an identifier, a number or a sentence of the operator's
// own, so any of it may leave the perimeter.
package cycle
