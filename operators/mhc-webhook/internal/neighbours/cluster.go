package neighbours

import (
	"slices"
	"strings"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// maxOverlaps is how many other checks one answer names.
const maxOverlaps = 3

// cluster gives each of its Machines a slot, and keeps the set of slots for
// each label and each check. A selector is then answered 64 Machines at a time.
type cluster struct {
	slots   map[string]int
	free    []int
	taken   sparse
	byLabel map[label]sparse
	checks  []check // by name
}

// label with anyValue stands for all values of its key.
type label struct {
	key, value string
	anyValue   bool
}

type check struct {
	name, identity string
	terms          mhc.Terms
	machines       sparse
}

func (c *cluster) isEmpty() bool { return len(c.slots) == 0 && len(c.checks) == 0 }

func (c *cluster) addMachine(name string, labels map[string]string) {
	slot := len(c.slots)
	if last := len(c.free) - 1; last >= 0 {
		slot, c.free = c.free[last], c.free[:last]
	}
	c.slots[name] = slot
	c.mark(slot, labels, true)
}

func (c *cluster) removeMachine(name string, labels map[string]string) {
	if slot, known := c.slots[name]; known {
		delete(c.slots, name)
		c.free = append(c.free, slot)
		c.mark(slot, labels, false)
	}
}

func (c *cluster) mark(slot int, labels map[string]string, member bool) {
	c.taken = c.taken.with(slot, member)
	for key, value := range labels {
		for _, l := range [...]label{{key: key, value: value}, {key: key, anyValue: true}} {
			if c.byLabel[l] = c.byLabel[l].with(slot, member); len(c.byLabel[l]) == 0 {
				delete(c.byLabel, l)
			}
		}
	}
	for i := range c.checks {
		if check := &c.checks[i]; check.terms.Match(labels) {
			check.machines = check.machines.with(slot, member)
		}
	}
}

func (c *cluster) findCheck(name string) (int, bool) {
	return slices.BinarySearchFunc(c.checks, name, func(c check, name string) int { return strings.Compare(c.name, name) })
}

func (c *cluster) addCheck(name string, terms mhc.Terms) {
	i, _ := c.findCheck(name)
	c.checks = slices.Insert(c.checks, i, check{name: name, identity: terms.Identity(), terms: terms, machines: c.match(terms).sparse()})
}

func (c *cluster) removeCheck(name string) {
	if i, found := c.findCheck(name); found {
		c.checks = slices.Delete(c.checks, i, i+1)
	}
}

func (c *cluster) match(terms mhc.Terms) dense {
	words := (len(c.slots) + len(c.free) + wordSize - 1) / wordSize
	both := make(dense, 2*words)
	matched, labelled := both[:words], both[words:]
	c.taken.addTo(matched)
	for _, term := range terms {
		clear(labelled)
		if len(term.Values) == 0 {
			c.byLabel[label{key: term.Key, anyValue: true}].addTo(labelled)
		}
		for _, value := range term.Values {
			c.byLabel[label{key: term.Key, value: value}].addTo(labelled)
		}
		var flip uint64
		if term.Negated {
			flip = ^flip
		}
		for i, word := range labelled {
			matched[i] &= word ^ flip
		}
	}
	return matched
}

func (c *cluster) survey(name string, terms mhc.Terms) rules.Survey {
	matched, identity := c.match(terms), terms.Identity()
	survey := rules.Survey{Machines: len(c.slots), Matched: matched.count()}
	for i := 0; i < len(c.checks) && len(survey.Overlaps) < maxOverlaps; i++ {
		other := &c.checks[i]
		if equal := other.identity == identity; (equal || other.machines.intersects(matched)) && other.name != name {
			survey.Overlaps = append(survey.Overlaps, rules.Overlap{Name: other.name, EqualSelector: equal})
		}
	}
	return survey
}
