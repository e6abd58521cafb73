package ship_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

var (
	commandsInHelp = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	examplesInHelp = regexp.MustCompile(`(?s)\nExamples:\n(.*?)\n\n(?:Available Commands|Flags):`)
	flagInExample  = regexp.MustCompile(` (--[a-z-]+|-[a-zA-Z])\b`)
)

// helpPages returns the help of every subcommand below path, by its words.
func helpPages(t *testing.T, operator string, path ...string) map[string]string {
	help := cluster.Offline(t, operator, "", append(slices.Clone(path), "--help")...).Must(t)
	pages := map[string]string{}
	if len(path) > 0 {
		pages[strings.Join(path, " ")] = help
	}
	if listed := commandsInHelp.FindStringSubmatch(help); listed != nil {
		for line := range strings.Lines(listed[1]) {
			if name := strings.Fields(line)[0]; name != "help" {
				maps.Copy(pages, helpPages(t, operator, append(slices.Clone(path), name)...))
			}
		}
	}
	return pages
}

func TestEverySubcommandHasAnExampleWhoseFlagsExist(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		pages := helpPages(t, operator)
		require.Subset(t, slices.Collect(maps.Keys(pages)), []string{"version", "completion", "doctor"})
		for command, help := range pages {
			examples := examplesInHelp.FindStringSubmatch(help)
			if !assert.NotNil(t, examples, "%s has no example", command) {
				continue
			}
			calls := regexp.MustCompile(operator+" "+command+`[^|>\n]*`).FindAllString(examples[1], -1)
			assert.NotEmpty(t, calls, "no example of %s calls it", command)
			if commandsInHelp.MatchString(help) {
				continue // The flags are those of the subcommands.
			}
			_, flags, _ := strings.Cut(help, "\nFlags:")
			for _, flag := range flagInExample.FindAllStringSubmatch(strings.Join(calls, " "), -1) {
				assert.Regexp(t, " "+flag[1]+"[, ]", flags, "an example of %s", command)
			}
		}
	})
}

func TestVersionAndCompletionNeedNoCluster(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		require.Equal(t, operator+" "+versionOf(t, operator)+"\n", cluster.Offline(t, operator, "", "version").Must(t))
		require.Contains(t, cluster.Offline(t, operator, "", "completion", "bash").Must(t), "__start_"+operator)
		require.Contains(t, cluster.Offline(t, operator, "", "__complete", "doc").Must(t), "doctor\t")
	})
}
