package fault

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestJudge(t *testing.T) {
	clean := Outcome{State: "a", Counts: map[string]int{"create jobs": 2}}
	for name, test := range map[string]struct {
		fault   Fault
		faulty  Outcome
		differs string
	}{
		"the same":                   {Fault{}, clean, ""},
		"another state":              {Fault{}, Outcome{State: "b", Counts: clean.Counts}, "end state differs"},
		"a lost create":              {Fault{}, Outcome{State: "a", Counts: map[string]int{"create jobs": 1}}, "create jobs: 1 times"},
		"a new kind of write":        {Fault{}, Outcome{State: "a", Counts: map[string]int{"create jobs": 2, "delete jobs": 1}}, "delete jobs: 1 times"},
		"less, with states hidden":   {Fault{hidesStates: true}, Outcome{State: "b"}, ""},
		"more, with states hidden":   {Fault{hidesStates: true}, Outcome{Counts: map[string]int{"create jobs": 3}}, "create jobs: 3 times"},
		"another state on a restart": {Fault{Alone: true}, Outcome{State: "b", Counts: clean.Counts}, "end state differs"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := test.fault.Judge(clean, test.faulty); test.differs == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, test.differs)
			}
		})
	}
}

func TestMaskKeepsWhatIsState(t *testing.T) {
	require.Equal(t,
		`NAMESPACE/run-HASH-2 UID at TIME on LOOPBACK: attempt 3 of v1.33.4, launch 20260105093000`,
		mask(`ns-00007/run-0a1b2c3d-2 3f2b8c1e-0000-4000-8000-0123456789ab at 2027-01-01T06:00:00.5Z on 127.0.0.1:40123: attempt 3 of v1.33.4, launch 20260105093000`, "ns-00007"))
}
