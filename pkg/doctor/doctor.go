// Package doctor checks one operator's install from outside. It only reads, and asks for access reviews, which are not stored.
package doctor

import (
	"context"
	"fmt"
	"io"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/crds"
	"fleetops.dev/pkg/report"
)

// Scheme has the types that the checks read. They read only the metadata of any other kind.
var Scheme = runtime.NewScheme()

func init() {
	builder := runtime.NewSchemeBuilder(appsv1.AddToScheme, authorizationv1.AddToScheme, coordinationv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(Scheme))
}

// Checks are what is particular to one operator.
type Checks struct {
	Kinds []Kind
	// HandOver, if set, looks for the program that the operator takes its work over from.
	HandOver func(context.Context, *Install) ([]Finding, error)
}

// Install is one operator in one cluster.
type Install struct {
	client.Client
	Catalog  *crds.Catalog
	Operator string
	Checks   Checks
	// Parse reads the arguments of the operator's container.
	Parse func(args []string) (Settings, error)
	// Fleet limits which objects must be in a shard.
	Fleet Scope

	// Releases are known once Run has begun.
	Releases []Release
}

// Scope is a part of the fleet.
type Scope struct {
	// Namespaces are all if empty.
	Namespaces []string
	// Labels is nil for all.
	Labels labels.Selector
}

type level string

const (
	pass    level = "ok"
	warning level = "warn"
	failure level = "FAIL"
)

// Finding is one line of the report, and what to do about it.
type Finding struct {
	level     level
	text, fix string
}

// Pass says what was found to be in order.
func Pass(format string, args ...any) Finding {
	return Finding{level: pass, text: fmt.Sprintf(format, args...)}
}

// Warn says something that may be meant. It does not change the exit status.
func Warn(format string, args ...any) Finding {
	return Finding{level: warning, text: fmt.Sprintf(format, args...)}
}

// Fail says what is wrong. It must be given a Fix.
func Fail(format string, args ...any) Finding {
	return Finding{level: failure, text: fmt.Sprintf(format, args...)}
}

// Fix adds what to do.
func (f Finding) Fix(format string, args ...any) Finding {
	f.fix = fmt.Sprintf(format, args...)
	return f
}

// Run prints each check's findings as it ends, and reports whether none was a failure.
func (in *Install) Run(ctx context.Context, out io.Writer) (healthy bool) {
	checks := []struct {
		title string
		run   func(context.Context, *Install) ([]Finding, error)
	}{
		{"CRDs", checkKinds}, {"Release", checkReleases}, {"Rights", checkRights}, {"Shards", checkShards}, {"Hand-over", in.Checks.HandOver},
	}
	failures := 0
	for _, check := range checks {
		if check.run == nil {
			continue
		}
		findings, err := check.run(ctx, in)
		if err != nil {
			findings = append(findings, Fail("The check could not be finished: %v.", err).
				Fix("Run doctor again, as a user who may read in every namespace and create SubjectAccessReviews."))
		}
		for _, finding := range findings {
			fmt.Fprintf(out, "%-4s  %-9s  %s\n", finding.level, check.title, report.Printable(finding.text))
			if finding.fix != "" {
				fmt.Fprintf(out, "%17sFix: %s\n", "", report.Printable(finding.fix))
			}
			if finding.level == failure {
				failures++
			}
		}
	}
	fmt.Fprintf(out, "\nFailures: %d\n", failures)
	return failures == 0
}
