// Package rules judges a MachineHealthCheck. It has no client: the server and
// the subcommands all call it.
package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// Level is what breaking a rule leads to.
type Level string

// The levels.
const (
	Deny Level = "deny"
	Warn Level = "warn"
	Off  Level = "off"
)

// Rule is something that a MachineHealthCheck can get wrong. Names never change.
type Rule struct {
	Name    string
	Default Level
	// Fixed rules are enforced by Cluster API or the API server too, so no other level could hold.
	Fixed bool
}

// All are the rules, in the manual's order.
var All []*Rule

func define(name string, level Level) *Rule {
	rule := &Rule{Name: name, Default: level}
	All = append(All, rule)
	return rule
}

func fixed(name string) *Rule {
	rule := define(name, Deny)
	rule.Fixed = true
	return rule
}

var (
	selectorInvalid      = fixed("selector-invalid")
	selectorEmpty        = fixed("selector-empty")
	selectorOtherCluster = fixed("selector-other-cluster")
	clusterNameChanged   = fixed("cluster-name-changed")
	startupTooShort      = fixed("startup-too-short")
	limitInvalid         = fixed("limit-invalid")

	limitNegative           = define("limit-negative", Deny)
	rangeInvalid            = define("range-invalid", Deny)
	selectorExcludesCluster = define("selector-excludes-cluster", Deny)
	timeoutNegative         = define("timeout-negative", Deny)
	templateIncomplete      = define("template-incomplete", Deny)
	templateOtherNamespace  = define("template-other-namespace", Deny)
	startupCutToZero        = define("startup-cut-to-zero", Deny)

	excused           = define("excused", Warn)
	neverRemediates   = define("never-remediates", Warn)
	limitAbove100     = define("limit-above-100", Warn)
	limitIgnored      = define("limit-ignored", Warn)
	conditionHealthy  = define("condition-healthy", Warn)
	statusMisspelled  = define("status-misspelled", Warn)
	readyTimeoutZero  = define("ready-timeout-zero", Warn)
	conditionRepeated = define("condition-repeated", Warn)
	conditionsMissing = define("conditions-missing", Warn)
	startupOnly       = define("startup-only", Warn)
	wholeCluster      = define("whole-cluster", Off)
	noLimit           = define("no-limit", Off)
	templateKind      = define("template-kind", Warn)
	overlap           = define("overlap", Warn)
	noMachines        = define("no-machines", Warn)
	limitRoundsToZero = define("limit-rounds-to-zero", Warn)
)

// Rules of the check command, which stands in for the API server's schema.
var (
	FieldUnknown = define("field-unknown", Deny)
	FieldInvalid = fixed("field-invalid")
	KindUnknown  = define("kind-unknown", Deny)
	KeyRepeated  = define("key-repeated", Deny)
	NameRepeated = define("name-repeated", Deny)
)

// Rules of the audit command.
var (
	machineUncovered   = define("machine-uncovered", Warn)
	machineShared      = define("machine-shared", Warn)
	remediationBlocked = define("remediation-blocked", Warn)
)

// Admission returns the rules that the webhook applies.
func Admission() []*Rule { return All[:slices.Index(All, FieldUnknown)] }

// Policy is how strictly the rules are applied.
type Policy struct {
	Levels     Levels
	MinStartup time.Duration
}

// DefaultPolicy is the policy before any flag.
func DefaultPolicy() *Policy { return &Policy{Levels: Levels{}, MinStartup: 30 * time.Second} }

// AddFlags lets flags change the policy.
func (p *Policy) AddFlags(flags *pflag.FlagSet) {
	flags.Var(p.Levels, "rule", "change a rule's level; repeatable")
	flags.DurationVar(&p.MinStartup, "min-node-startup-timeout", p.MinStartup, "the shortest node startup timeout that is allowed, besides 0")
}

// Validate checks what the flags set.
func (p *Policy) Validate() error {
	if p.MinStartup < 0 || p.MinStartup > api.DefaultStartup || p.MinStartup%time.Second != 0 {
		return fmt.Errorf("--min-node-startup-timeout must be whole seconds from 0s to the default timeout, %s, not %s", api.DefaultStartup, p.MinStartup)
	}
	return nil
}

// Levels holds the levels that were changed, by rule name. It is a flag value.
type Levels map[string]Level

// Of returns the level that a rule has.
func (l Levels) Of(rule *Rule) Level {
	if level, changed := l[rule.Name]; changed {
		return level
	}
	return rule.Default
}

// Set takes NAME=LEVEL.
func (l Levels) Set(text string) error {
	name, value, _ := strings.Cut(text, "=")
	level := Level(value)
	i := slices.IndexFunc(All, func(rule *Rule) bool { return rule.Name == name })
	switch {
	case i < 0:
		var names []string
		for _, rule := range All {
			if !rule.Fixed {
				names = append(names, rule.Name)
			}
		}
		return fmt.Errorf("no rule is named %q; these can be changed: %s", name, strings.Join(names, ", "))
	case All[i].Fixed:
		return fmt.Errorf("the level of %s is fixed, because the cluster would deny the write anyway", name)
	case level != Deny && level != Warn && level != Off:
		return fmt.Errorf("write %s=deny, %[1]s=warn or %[1]s=off", name)
	}
	l[name] = level
	return nil
}

// Type names the flag's argument in --help.
func (Levels) Type() string { return "NAME=deny|warn|off" }

func (l Levels) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(l)) {
		parts = append(parts, name+"="+string(l[name]))
	}
	return strings.Join(parts, ",")
}
