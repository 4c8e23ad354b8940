//go:build hosts

package hosttest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// scratchVar names the folder that holds the pmode binary and every rig. It is set only
// in the isolated copy of the test binary.
const scratchVar = "HOSTTEST_SCRATCH"

var errLoopbackDown = errors.New("loopback is down")

// Main builds pmode, runs the tests in a network namespace of their own and returns the
// exit status. Every package that uses a [Rig] calls it from TestMain.
func Main(m *testing.M) int {
	var err error
	switch {
	case os.Getenv(scratchVar) == "":
		err = buildAndIsolate()
	case errors.Is(loopbackOnly(), errLoopbackDown):
		err = raiseLoopback()
	default:
		return m.Run()
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "hosttest:", err)
	return 1
}

func buildAndIsolate() error {
	scratch, err := os.MkdirTemp("", "hosttest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	build := exec.Command("go", "build", "-o", filepath.Join(scratch, "pmode"), "github.com/pmode/pmode/cmd/pmode")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building pmode: %w\n%s", err, out)
	}

	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = append(os.Environ(), scratchVar+"="+scratch)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return runIsolated(tests)
}

// loopbackOnly returns an error unless loopback is the one network interface that is up.
func loopbackOnly() error {
	all, err := net.Interfaces()
	if err != nil {
		return err
	}
	err = errLoopbackDown
	for _, i := range all {
		switch {
		case i.Flags&net.FlagUp == 0:
		case i.Flags&net.FlagLoopback == 0:
			return fmt.Errorf("network interface %s is up", i.Name)
		default:
			err = nil
		}
	}
	return err
}
