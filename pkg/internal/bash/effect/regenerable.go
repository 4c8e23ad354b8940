package effect

import "strings"

// IsRegenerable reports whether a folder of this name usually holds only what a package
// manager or a build makes again.
func IsRegenerable(name string) bool {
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
