package rollout

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestARunStartsInsideAnAllowWindowAndOutsideEveryDeny(t *testing.T) {
	plan := newFixture(t, `
windows:
  - {kind: Allow, schedule: "0 22 * * 1-4", duration: 6h, timeZone: Europe/Berlin}
  - {kind: Deny, schedule: "0 0 20 12 *", duration: 336h}
`).Plan
	for now, want := range map[string]string{
		"2026-03-02T12:00:00Z": "2026-03-02T21:00:00Z",
		"2026-03-02T21:00:00Z": "2026-03-02T21:00:00Z",
		"2026-03-03T02:59:59Z": "2026-03-03T02:59:59Z",
		"2026-03-03T03:00:00Z": "2026-03-03T21:00:00Z",
		"2026-03-06T12:00:00Z": "2026-03-09T21:00:00Z",
		"2026-07-06T12:00:00Z": "2026-07-06T20:00:00Z",
		"2026-12-21T22:00:00Z": "2027-01-04T21:00:00Z",
	} {
		from, err := time.Parse(time.RFC3339, now)
		require.NoError(t, err)
		start, found := plan.NextStart(from, nil)
		require.True(t, found)
		require.Equal(t, want, start.UTC().Format(time.RFC3339), now)
	}
}

func TestWindowsThatNeverOpenAreReportedAsSuch(t *testing.T) {
	f := newFixture(t, `windows: [{kind: Deny, schedule: "* * * * *", duration: 1h}]`)
	f.add("a")
	status := f.drive(ReasonWindow)
	require.Nil(t, status.WaitingUntil)
	require.Contains(t, status.Message, "none is in sight")
}

func TestDaylightSavingTimeNeitherDropsNorDoublesAWindow(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"} {
		zone, err := loadZone(name)
		require.NoError(t, err)
		for _, schedule := range []string{"0 0", "30 1", "0 2", "15 2", "0 3", "30 22"} {
			plan := newFixture(t, fmt.Sprintf(`windows: [{kind: Allow, schedule: "%s * * *", duration: 10m}]`, schedule)).Plan
			now := time.Date(2026, 1, 1, 12, 0, 0, 0, zone)
			var last time.Time
			for day := range 365 {
				start, found := plan.NextStart(now, zone)
				require.True(t, found)
				if day > 0 {
					require.InDelta(t, 24, start.Sub(last).Hours(), 1, "%s in %s at %s", schedule, name, start)
				}
				inside, _ := plan.NextStart(start.Add(9*time.Minute), zone)
				require.Equal(t, start.Add(9*time.Minute), inside)
				last, now = start, start.Add(10*time.Minute)
			}
		}
	}
}
