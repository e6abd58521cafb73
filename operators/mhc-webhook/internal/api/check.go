// Package api reads a MachineHealthCheck of either API version into one view, and knows its defaults.
// Admission fills that view from a lean decoder, and the subcommands from Cluster API's types.
package api

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The group and kind of a MachineHealthCheck.
const (
	Group = "cluster.x-k8s.io"
	Kind  = "MachineHealthCheck"
)

// Check is what the rules read of a MachineHealthCheck.
type Check struct {
	Version         *Version
	Namespace, Name string
	Labels          map[string]string
	OwnedByCluster  bool
	Spec
	// Status is not read in admission.
	Status Status

	// absent are the JSON pointers of missing objects that a default goes into, outermost first.
	absent []string
}

// Spec holds nil or "" for what is not set.
type Spec struct {
	ClusterName       string
	Selector          metav1.LabelSelector
	Startup           *time.Duration
	NodeConditions    []Condition
	MachineConditions []Condition
	Expressions       []Expression
	Limit             *intstr.IntOrString
	Range             string
	Template          Template
}

// Equal compares by meaning: durations by length, and empty like absent.
func (s *Spec) Equal(other *Spec) bool { return reflect.DeepEqual(s, other) }

// ChecksConditions reports whether anything is checked after a node has started.
func (s *Spec) ChecksConditions() bool {
	return len(s.NodeConditions)+len(s.MachineConditions)+len(s.Expressions) > 0
}

// Status is what Cluster API's controller last found.
type Status struct {
	// Unhealthy includes the Machines that have not started yet.
	Unhealthy int
	// Blocked says that the limit or the range stops remediation.
	Blocked bool
}

// Expression is an entry of spec.checks.unhealthyExpressions, which Cluster API v1.15 adds.
type Expression struct {
	Expression string `json:"expression"`
}

// Condition is an entry of either list of unhealthy conditions.
type Condition struct {
	Type, Status string
	// Timeout is in whole seconds, as Cluster API stores it.
	Timeout time.Duration
}

// Template refers to a remediation template. It is zero if there is none.
type Template struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace"`
}

// IsSet reports whether there is a template. A namespace alone is none.
func (t Template) IsSet() bool { return t.APIVersion != "" || t.Kind != "" || t.Name != "" }

// Amount is a limit on unhealthy Machines that is set and well-formed.
type Amount struct {
	Value     int
	IsPercent bool
}

// Everything is the limit that stops no remediation.
var Everything = Amount{Value: 100, IsPercent: true}

// IsUnlimited reports whether every matching Machine may be remediated at once.
func (s *Spec) IsUnlimited() bool {
	amount, valid := s.Amount()
	return s.Range == "" && valid && amount.IsPercent && amount.Value >= Everything.Value
}

// Amount parses the limit. An absent one is Everything.
func (s *Spec) Amount() (amount Amount, valid bool) {
	switch {
	case s.Limit == nil:
		return Everything, true
	case s.Limit.Type == intstr.Int:
		return Amount{Value: int(s.Limit.IntVal)}, true
	}
	number, isPercent := strings.CutSuffix(s.Limit.StrVal, "%")
	value, err := strconv.Atoi(number)
	return Amount{Value: value, IsPercent: true}, isPercent && err == nil
}

// MaxBound is the highest bound of a range that Cluster API can read.
const MaxBound = math.MaxUint32

// Bounds parses a range of the shape [a-b]. A bound past 64 bits is the highest there is.
func Bounds(text string) (low, high uint64, wellFormed bool) {
	text, opened := strings.CutPrefix(text, "[")
	text, closed := strings.CutSuffix(text, "]")
	first, second, _ := strings.Cut(text, "-")
	if !opened || !closed || !isNumber(first) || !isNumber(second) {
		return 0, 0, false
	}
	low, _ = strconv.ParseUint(first, 10, 64)
	high, _ = strconv.ParseUint(second, 10, 64)
	return low, high, true
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
