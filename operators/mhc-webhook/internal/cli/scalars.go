package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

// text is a string that passes each test.
func text(tests ...func(string) (fault string)) shape {
	return shape{scalar: func(value any) string {
		typed, isString := value.(string)
		switch value.(type) {
		case bool, int64, float64:
			return "must be a string, not " + describe(value) + "; put it in quotes"
		}
		if !isString {
			return "must be a string, not " + describe(value)
		}
		for _, test := range tests {
			if fault := test(typed); fault != "" {
				return fault
			}
		}
		return ""
	}}
}

func unless(holds bool, fault string) string {
	if holds {
		return ""
	}
	return fault
}

func filled(value string) string { return unless(value != "", "must not be empty") }

func upTo(length int) func(string) string {
	fault := fmt.Sprintf("must be at most %d characters", length)
	return func(value string) string { return unless(utf8.RuneCountInString(value) <= length, fault) }
}

func oneOf(allowed ...string) func(string) string {
	fault := "must be one of " + strings.Join(allowed, ", ")
	return func(value string) string { return unless(slices.Contains(allowed, value), fault) }
}

func noneOf(reserved ...string) func(string) string {
	fault := "must not be one of " + strings.Join(reserved, ", ")
	return func(value string) string { return unless(!slices.Contains(reserved, value), fault) }
}

func subdomain(value string) string {
	return unless(len(validation.IsDNS1123Subdomain(value)) == 0, "must be a name of lower-case letters, digits, '-' and '.', at most 253 long")
}

func kindName(value string) string {
	return unless(len(validation.IsDNS1035Label(strings.ToLower(value))) == 0, "must be the name of a kind, such as ExampleRemediationTemplate")
}

func groupVersion(value string) string {
	group, version, _ := strings.Cut(value, "/")
	return unless(subdomain(group) == "" && len(validation.IsDNS1035Label(version)) == 0, "must be GROUP/VERSION")
}

func isInt32(value any, minimum int64) bool {
	number, isWhole := value.(int64)
	return isWhole && number >= minimum && number <= math.MaxInt32
}

var (
	anything shape
	boolean  = shape{scalar: func(value any) string {
		_, isBoolean := value.(bool)
		return unless(isBoolean, "must be true or false, not "+describe(value))
	}}
	seconds = shape{scalar: func(value any) string {
		return unless(isInt32(value, 0), "must be a number of seconds from 0 to 2147483647, not "+describe(value))
	}}
	duration = shape{scalar: func(value any) string {
		typed, _ := value.(string)
		_, err := time.ParseDuration(typed)
		return unless(err == nil, "must be a duration with a unit, such as 300s or 5m, not "+describe(value))
	}}
	limit = shape{scalar: func(value any) string {
		_, isString := value.(string)
		return unless(isString || isInt32(value, math.MinInt32), "must be either an int or a percentage, not "+describe(value))
	}}
	unhealthyRange = shape{scalar: func(value any) string {
		typed, _ := value.(string)
		_, _, wellFormed := api.Bounds(typed)
		return unless(wellFormed && len(typed) <= 32, `must be a quoted range of at most 32 characters, such as "[1-3]", not `+describe(value))
	}}
)
