// Pmode gives coding agents three permission modes and a guard.
//
// Run "pmode help" for its commands.
//
// A process starts before every tool call, and has no use for these parts of the runtime.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"os"

	"github.com/pmode/pmode/pkg/cli"
)

func main() { os.Exit(cli.Main()) }
