package main

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
)

// confinement is nil if `pmode try` works on this machine.
var confinement = sync.OnceValue(func() error {
	dir, err := os.MkdirTemp("", "pmode")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cmd := exec.Command("pmode", "try", "true")
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
})

// condition answers [confines] in a script. With PMODE_TEST_REQUIRE_SANDBOX, "no" is a failure.
func condition(name string) (bool, error) {
	switch {
	case name != "confines":
		return false, fmt.Errorf("unknown condition %q", name)
	case os.Getenv("PMODE_TEST_REQUIRE_SANDBOX") != "":
		return true, confinement()
	}
	return confinement() == nil, nil
}
