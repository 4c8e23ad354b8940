package checkpoint

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pmode/pmode/pkg/internal/store/gitfile"
)

// locate fills in what a walk from the repository's root would know on entering dir.
func (w *walk) locate(at *place, dir string) (gap Gap) {
	if _, err := os.Lstat(filepath.Join(dir, gitfile.DirName)); err == nil || dir == w.Root {
		at.repository, at.ignores = dir, gitfile.RepositoryIgnores(dir, w.Home, w.ConfigHome)
	} else if dir != "/" {
		if gap = w.locate(at, filepath.Dir(dir)); gap != Dependencies && at.repository != "" {
			gap = at.classify(dir)
		}
		at.ignored = gap != NoGap
	}
	if at.repository != "" {
		at.ignores = at.ignores.Enter(dir)
	}
	return gap
}

// classify tells whether git ignores a folder that lies in this one.
func (at *place) classify(abs string) Gap {
	switch {
	case !at.ignored && !at.ignores.Match(abs, true):
		return NoGap
	case isDependencyName(filepath.Base(abs)):
		return Dependencies
	// A rule such as "dist/*", or a .gitignore of its own, leaves out all but the folder itself.
	case isDependencyName(filepath.Base(filepath.Dir(abs))) && at.ignores.Match(filepath.Dir(abs)+"/\x01", true):
		return Dependencies
	}
	return Ignored
}

// isDependencyName reports whether an ignored folder of this name holds only what a package
// manager or a build makes again.
func isDependencyName(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", "vendor", "deps", "Pods", "elm-stuff",
		".venv", "venv", ".tox", ".nox", ".eggs", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		"build", "_build", ".build", "dist", "dist-newstyle", "out", "target", "bin", "obj", "DerivedData", "zig-out",
		".next", ".nuxt", ".output", ".svelte-kit", ".angular", ".astro", ".docusaurus", "storybook-static", "_site",
		".cache", ".turbo", ".parcel-cache", ".vite", ".gradle", ".dart_tool", ".stack-work", ".zig-cache",
		"coverage", "htmlcov", ".nyc_output":
		return true
	}
	return strings.HasSuffix(name, ".egg-info") || strings.HasPrefix(name, "cmake-build-")
}
