package rules

import (
	"cmp"
	"regexp"
	"strings"
	"text/template"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
)

// StandIn begins each value that AddStandIns makes up.
const StandIn = "stand-in"

// AddStandIns gives a group from git what only a cluster could tell, so that its template can be tried.
func AddStandIns(g *api.InstanceGroup) error {
	var rest map[string]any
	if err := json.Unmarshal(g.Rest, &rest); err != nil {
		return err
	}
	given := func(path ...string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(rest, path...)
		return value
	}
	status := map[string]any{
		"currentState": StandIn + "-state", "lifecycle": StandIn + "-lifecycle", "nodesInstanceRoleArn": StandIn + "-role-arn",
		"activeScalingGroupName": StandIn + "-scaling-group", "provisioner": given("spec", "provisioner"), "strategy": given("spec", "strategy", "type"),
		"currentMin": given("spec", "eks", "minSize"), "currentMax": given("spec", "eks", "maxSize"),
	}
	if given("spec", "eks", "type") == launchConfiguration {
		status["activeLaunchConfigurationName"] = StandIn + "-launch-configuration"
	} else {
		status["activeLaunchTemplateName"], status["latestTemplateVersion"] = StandIn+"-launch-template", StandIn+"-version"
	}
	rest["status"] = status
	text, err := json.Marshal(rest)
	g.Rest, g.UID = text, cmp.Or(g.UID, StandIn+"-uid")
	return err
}

var usesObject = regexp.MustCompile(`\{\{[^}]*\.Object\b`)

// HandBackFaults says why instance-manager could not run a strategy that gives this manifest here.
func HandBackFaults(s strategy.Strategy, manifest *strategy.Manifest) (faults []string) {
	// The template has parsed here, and quote is the only function that we add.
	if _, err := template.New("").Parse(s.Template); err != nil {
		faults = append(faults, "it has no function quote")
	}
	if usesObject.MatchString(s.Template) {
		faults = append(faults, "it has no .Object")
	}
	if !manifest.Named {
		faults = append(faults, "it needs metadata.name or metadata.generateName")
	}
	if strings.ContainsAny(s.Rule.Path, `[\`) {
		faults = append(faults, "it reads statusJSONPath only as keys joined by dots")
	}
	if !strings.Contains(manifest.Mapping.Resource.Group, ".") {
		faults = append(faults, "it submits only custom resources")
	}
	return faults
}
