// Command promql reads a JSON list of queries, parses each with Prometheus's own
// parser, and prints a JSON list of the series that they select. It is here, and
// not in the test that calls it, to keep Prometheus out of the workspace.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/promql/parser"
)

type selector struct {
	Query, Metric string
	// Matchers holds each label's matcher as it is written, such as job="a".
	Matchers map[string]string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "promql:", err)
		os.Exit(1)
	}
}

func run() error {
	var queries []string
	if err := json.NewDecoder(os.Stdin).Decode(&queries); err != nil {
		return err
	}
	selectors, err := selectorsOf(queries)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(selectors)
}

func selectorsOf(queries []string) (selectors []selector, err error) {
	for _, query := range queries {
		expression, err := parser.NewParser(parser.Options{}).ParseExpr(query)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", query, err)
		}
		for _, matchers := range parser.ExtractSelectors(expression) {
			found := selector{Query: query, Matchers: map[string]string{}}
			for _, matcher := range matchers {
				if matcher.Name == "__name__" && matcher.Type == labels.MatchEqual {
					found.Metric = matcher.Value
				} else {
					found.Matchers[matcher.Name] = matcher.String()
				}
			}
			selectors = append(selectors, found)
		}
	}
	return selectors, nil
}
