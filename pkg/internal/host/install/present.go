package install

import (
	"github.com/pmode/pmode/pkg/internal/host"
)

// Present reports whether pmode is installed in h, for the user or for the project at root.
func Present(h host.Installer, env host.Env, root string) bool {
	for _, target := range []host.Target{{Env: env}, {Env: env, Project: root}} {
		// A file that cannot be read holds no hook that would run, and the check-up reports it.
		if data, _ := read(h.Edits(target)[0].Path); data != nil {
			if binary, _, _ := h.Installed(data); binary != "" {
				return true
			}
		}
	}
	return false
}
