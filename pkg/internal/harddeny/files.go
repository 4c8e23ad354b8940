// Package harddeny finds the calls that are blocked in every mode: those that
// would loosen pmode itself, and those that do damage nobody wants from an agent.
//
// It judges what a call runs and writes, never text that is only data. It does no
// I/O: what it knows of the machine, it is given.
package harddeny

// Files says where pmode and its hosts keep their files on this machine. Paths
// are absolute, and any field may be empty. The usual places (below the home
// directory, and .pmode, .claude and the like in any project) are known without it.
type Files struct {
	// Binaries holds the installed pmode, under each path that it goes by.
	Binaries []string
	// State is the directory of sessions, trust and logs.
	State string
	// Controls holds further files and directories that configure pmode or
	// connect it to a host, wherever the environment has moved them.
	Controls []string
}
