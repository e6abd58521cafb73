package listing

import (
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Selector is kubectl's -l, as an option for a list. Until the flag is given it selects everything.
type Selector struct{ parsed labels.Selector }

// AddFlag declares the flag.
func (s *Selector) AddFlag(flags *pflag.FlagSet) {
	flags.FuncP("selector", "l", "list only what matches this label `selector`, such as env=prod", func(text string) (err error) {
		s.parsed, err = labels.Parse(text)
		return err
	})
}

// ApplyToList implements client.ListOption.
func (s *Selector) ApplyToList(options *client.ListOptions) { options.LabelSelector = s.parsed }
