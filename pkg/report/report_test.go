package report_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/pkg/report"
)

func TestTruncateKeepsWholeCharacters(t *testing.T) {
	for limit, want := range []string{"", "a", "a", "aé", "aé"} {
		assert.Equal(t, want, report.Truncate("aé", limit))
	}
}

func TestPrintableLeavesNoControlCharacter(t *testing.T) {
	assert.Equal(t, "a b c\uFFFD[31m é\uFFFD", report.Printable("a\nb\tc\x1b[31m\ré\u202e"))
}
