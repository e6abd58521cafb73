package api

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// DefaultStartup is how long a node may take to appear, unless the spec says.
const DefaultStartup = 10 * time.Minute

var clusterLabelPointer = string(jsontext.Pointer("/metadata/labels").AppendToken(ClusterLabel))

// Operation is one step of a JSON patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// add also replaces a value that is there.
func add(pointer string, value any) Operation {
	return Operation{Op: "add", Path: pointer, Value: value}
}

// Defaults returns the patch that gives the object its defaults, or nil if it
// has them. It is never a diff of two encodings, so it touches nothing else.
func (c *Check) Defaults() (patch []Operation) {
	set := func(operation Operation) { patch = append(patch, operation) }
	// A missing parent implies a missing default below it.
	for _, parent := range c.absent {
		set(add(parent, struct{}{}))
	}
	if cluster, has := c.Labels[ClusterLabel]; !has || cluster != c.ClusterName {
		set(add(clusterLabelPointer, c.ClusterName))
	}
	if c.Startup == nil {
		set(c.Version.startupDefault)
	}
	if c.Version.IsV1Beta1() {
		if c.Limit == nil {
			set(add("/spec/maxUnhealthy", "100%"))
		}
		if c.Template.IsSet() && c.Template.Namespace == "" && c.Namespace != "" {
			set(add("/spec/remediationTemplate/namespace", c.Namespace))
		}
	}
	return patch
}
