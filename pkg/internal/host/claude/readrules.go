package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// settingsFiles returns the files that Claude Code reads on Linux when it starts in dir,
// weakest first. A work tree has the local settings of the main one too.
func settingsFiles(env host.Env, dir string) []string {
	const managed = "/etc/claude-code/managed-settings"
	dropIns, _ := filepath.Glob(managed + ".d/*.json") // the pattern is sound
	return append(slices.Compact([]string{
		filepath.Join(configDir(env), "settings.json"),
		filepath.Join(dir, ".claude", "settings.json"),
		filepath.Join(filepath.Dir(session.Repository(dir)), ".claude", "settings.local.json"),
		filepath.Join(dir, ".claude", "settings.local.json"),
		managed + ".json",
	}), dropIns...)
}

// ReadRules implements host.Warden.
func (Host) ReadRules(env host.Env, dir string) ([]rules.Rule, error) {
	var found []rules.Rule
	for _, file := range settingsFiles(env, dir) {
		var permissions struct{ Deny, Ask []string }
		if err := host.ReadSetting(file, &permissions, "permissions"); err != nil {
			return nil, err
		}
		for _, raw := range slices.Concat(permissions.Deny, permissions.Ask) {
			if tool, _ := (rules.Rule{Raw: raw}).Split(); tool != "read" {
				continue
			}
			raw = host.Widen(raw)
			found = append(found, rules.Rule{Raw: raw, Source: file})
			// In the user's own file, one slash is the folder of that file.
			if rest, ok := strings.CutPrefix(raw, "Read(/"); ok && filepath.Dir(file) == configDir(env) && !strings.HasPrefix(rest, "/") {
				found = append(found, rules.Rule{Raw: "read(" + configDir(env) + "/" + rest, Source: file})
			}
		}
	}
	return found, nil
}
