package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
	"github.com/pmode/pmode/pkg/internal/store/project"
)

// managedSettings is the administrator's file on Linux, without its extension.
const managedSettings = "/etc/claude-code/managed-settings"

// ruleFiles returns the files that Claude Code takes rules from. A work tree has the main one's too.
func ruleFiles(env host.Env, dir string) []string {
	files, _ := filepath.Glob(managedSettings + ".d/*.json") // the pattern is sound
	files = slices.Concat(files, []string{managedSettings + ".json"},
		settingsFiles(env, dir), settingsFiles(env, filepath.Dir(project.Repository(dir))))
	slices.Sort(files)
	return slices.Compact(files)
}

// ReadRules implements host.Warden.
func (Host) ReadRules(env host.Env, dir string) ([]rules.Rule, error) {
	var found []rules.Rule
	for _, file := range ruleFiles(env, dir) {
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
			rest, ok := strings.CutPrefix(raw, "Read(/")
			if ok && filepath.Dir(file) == configDir(env) && !strings.HasPrefix(rest, "/") {
				found = append(found, rules.Rule{Raw: "read(" + configDir(env) + "/" + rest, Source: file})
			}
		}
	}
	return found, nil
}
