// Pmode gives coding agents three permission modes and a guard.
//
// Run "pmode help" for its commands.
package main

import (
	"os"

	"github.com/pmode/pmode/pkg/cli"
)

func main() { os.Exit(cli.Main()) }
