package effect

import "strings"

// IsRegenerable reports whether a folder of this name usually holds only what a package
// manager or a build makes again.
func IsRegenerable(name string) bool {
	switch name {
	case "node_modules", "bower_components", "jspm_packages", ".pnpm-store", "Pods", "elm-stuff",
		".venv", "venv", ".tox", ".nox", ".eggs", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		"_build", ".build", "dist-newstyle", "DerivedData", "zig-out",
		".next", ".nuxt", ".output", ".svelte-kit", ".angular", ".astro", ".docusaurus", "storybook-static", "_site",
		".cache", ".turbo", ".parcel-cache", ".vite", ".gradle", ".dart_tool", ".stack-work", ".zig-cache",
		"htmlcov", ".nyc_output":
		return true
	}
	return IsEveryday(name) || strings.HasSuffix(name, ".egg-info") || strings.HasPrefix(name, "cmake-build-")
}

// IsEveryday reports whether name is that of a regenerable folder, which people give their own too.
func IsEveryday(name string) bool {
	switch name {
	case "bin", "build", "coverage", "deps", "dist", "obj", "out", "target", "vendor":
		return true
	}
	return false
}
