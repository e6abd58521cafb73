package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// compile builds from the operator's own go.mod, and lets no setting of the user's change the result.
// Images and archives both use it, so they share one build cache and hold the same binary.
func (j job) compile(op operator, platform v1.Platform) (binary, license []byte, err error) {
	fmt.Printf("Building %s %s for %s\n", op.name, op.version, platform)
	path := filepath.Join(j.out, platform.OS+"-"+platform.Architecture, op.name)
	command := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, ".")
	command.Dir = filepath.Join(j.root, "operators", op.name)
	command.Env = append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0",
		"GOOS="+platform.OS, "GOARCH="+platform.Architecture, "GOAMD64=v1", "GOARM64=v8.0")
	if err := run(command); err != nil {
		return nil, nil, err
	}
	if binary, err = os.ReadFile(path); err != nil {
		return nil, nil, err
	}
	license, err = os.ReadFile(filepath.Join(j.root, "LICENSE"))
	return binary, license, err
}
