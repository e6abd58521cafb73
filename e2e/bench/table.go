package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

const mebibyte = 1 << 20

type table struct{ sections []*rows }

// rows are one operator's.
type rows struct {
	operator string
	lines    []string
	ledgers  []string
}

func (t *table) of(operator string) *rows {
	if i := slices.IndexFunc(t.sections, func(r *rows) bool { return r.operator == operator }); i >= 0 {
		return t.sections[i]
	}
	t.sections = append(t.sections, &rows{operator: operator})
	return t.sections[len(t.sections)-1]
}

func (t *table) print(seed uint64) {
	fmt.Printf("\nSeed %d, %d cores, %s.\n\n", seed, runtime.NumCPU(), runtime.Version())
	fmt.Println("| Operator | What | Ours | Against | Result | Goal | Met |\n|---|---|---|---|---|---|---|")
	var ledgers []string
	for _, section := range t.sections {
		fmt.Print(strings.Join(section.lines, ""))
		ledgers = append(ledgers, section.ledgers...)
	}
	if len(ledgers) > 0 {
		fmt.Printf("\nMilliseconds of CPU for each object while converging.\n\n%s\n%s", ledgerHeader, strings.Join(ledgers, ""))
	}
}

// goal is a bound on a figure.
type goal struct {
	bound   float64
	atLeast bool
	unit    string
}

func atLeast(bound float64, unit string) goal { return goal{bound, true, unit} }
func atMost(bound float64, unit string) goal  { return goal{bound, false, unit} }

func (r *rows) add(what, ours, against string, result float64, goal goal) {
	sign, met := "≤", result <= goal.bound
	if goal.atLeast {
		sign, met = "≥", result >= goal.bound
	}
	verdict := "yes"
	if !met {
		verdict = "**no**"
	}
	line := fmt.Sprintf("| %s | %s | %s | %s | %.3g%s | %s %g%[6]s | %[9]s |\n", r.operator, what, ours, against, result, goal.unit, sign, goal.bound, verdict)
	r.lines = append(r.lines, line)
	progress("%s", strings.TrimSpace(line))
}

func (r *rows) spending(writer string, spent ledger, units int) {
	r.ledgers = append(r.ledgers, fmt.Sprintf("| %s | %s, %d objects |%s\n", r.operator, writer, units, spent.cells(units)))
}

func (r *rows) memory(what string, bytes int64, limitMiB float64) {
	r.add("Peak memory, "+what, "", "", float64(bytes)/mebibyte, atMost(limitMiB, " MiB"))
}

func (r *rows) clutter(with, without int64) {
	r.add("Peak memory beside 5,000 ConfigMaps and Secrets", mib(with), mib(without)+" without", ratio(with, without), atMost(1.1, "x"))
}

func ratio[N time.Duration | int64](a, b N) float64 { return float64(a) / float64(b) }

func mib(bytes int64) string { return fmt.Sprintf("%.0f MiB", float64(bytes)/mebibyte) }

// short keeps three digits.
func short(d time.Duration) string {
	precision := time.Nanosecond
	for d/precision >= 1000 {
		precision *= 10
	}
	return d.Round(precision).String()
}

func median(samples []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}
