package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

// Hash returns 8 hex digits that stand for parts.
func Hash(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:4])
}

// Name returns the name of the record's attempt. It ends in id, which is how
// instance-manager recognises a resource of the current revision.
func Name(base string, record api.Record, id string) string {
	suffix := nameSuffix(record, id)
	base = base[:min(len(base), validation.DNS1123LabelMaxLength-len(suffix))]
	return strings.TrimRight(base, "-.") + suffix
}

func nameSuffix(record api.Record, id string) string {
	return "-" + Hash(string(record.OwnerUID), record.Revision, fmt.Sprint(record.Run), fmt.Sprint(record.Attempt)) + "-" + id
}
