// Package certs provides the webhook's serving certificate.
//
// A renewal takes four steps, and each leaves a state in which every request
// succeeds and from which any leader can go on:
//
//  1. stage: put the next certificate in the Secret, and its CA beside the old one;
//  2. publish: copy the CAs to both webhook configurations;
//  3. promote: once every API server has had time to see that, serve the new certificate;
//  4. retire: once every replica has had time to see that, drop the old CA.
//
// open-policy-agent/cert-controller replaces a CA with no such overlap.
package certs

import (
	"bytes"
	"slices"
	"time"
)

// retireFactor makes the last wait the longer one, because nothing is gained by
// haste and a replica may be slow to see the Secret.
const retireFactor = 20

// Schedule says what is issued, and when.
type Schedule struct {
	// Host is the DNS name of the webhook's Service.
	Host string
	// Lifetime is that of each certificate. It is renewed when a third is left.
	Lifetime time.Duration
	// Propagation is how long API servers get to see a new CA.
	Propagation time.Duration
}

// stored is the content of the Secret.
type stored struct {
	current, next pair
	authorities   []byte
}

type observed struct {
	stored
	// published are the CA bundles of all webhook entries.
	published [][]byte
	// steady is how long the Secret has been as it is, with its CAs published.
	steady time.Duration
}

func (o observed) isPublished() bool { return allEqual(o.published, o.authorities) }

func allEqual(texts [][]byte, wanted []byte) bool {
	return !slices.ContainsFunc(texts, func(text []byte) bool { return !bytes.Equal(text, wanted) })
}

type action string

const (
	wait    action = "wait"
	stage   action = "stage"
	publish action = "publish"
	promote action = "promote"
	retire  action = "retire"
)

type step struct {
	action action
	// store is the Secret's next content, for stage, promote and retire.
	store stored
	// after is how long to wait.
	after time.Duration
}

// plan returns the one next step.
func (s Schedule) plan(o observed, now time.Time) (step, error) {
	trusted := parseBundle(now, o.authorities)
	current, next := o.current.verify(s.Host, trusted, now), o.next.verify(s.Host, trusted, now)
	untilDue := func(v *verified) time.Duration {
		if v == nil {
			return 0
		}
		return v.Leaf.NotAfter.Sub(now) - s.Lifetime/3
	}
	staged := untilDue(next) > 0

	switch {
	case !staged && untilDue(current) <= 0:
		if current == nil {
			// The Secret was lost or damaged, and replicas still serve what it held.
			trusted = parseBundle(now, append([][]byte{o.authorities}, o.published...)...)
		}
		issued, ca, err := issue(s.Host, now, s.Lifetime)
		return step{action: stage, store: stored{o.current, issued, append(trusted, ca).encode()}}, err
	case !o.isPublished():
		return step{action: publish}, nil
	// With no other CA nobody is serving, so there is nothing to wait for.
	case staged && len(trusted) > 1 && o.steady < s.Propagation:
		return step{action: wait, after: s.Propagation - o.steady}, nil
	case staged:
		return step{action: promote, store: stored{current: o.next, authorities: o.authorities}}, nil
	case len(trusted) == 1:
		return step{action: wait, after: untilDue(current)}, nil
	case o.steady < retireFactor*s.Propagation:
		return step{action: wait, after: min(retireFactor*s.Propagation-o.steady, untilDue(current))}, nil
	default:
		return step{action: retire, store: stored{current: o.current, authorities: encode(current.ca.Raw)}}, nil
	}
}
