package opencode

import (
	"path/filepath"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/rules"
)

// ReadRules implements host.Warden. A later rule that allows is not taken into account.
func (Host) ReadRules(env host.Env, dir string) ([]rules.Rule, error) {
	var files []string
	for _, folder := range []string{
		configDir(env), env.Getenv("OPENCODE_CONFIG_DIR"), dir, filepath.Join(dir, ".opencode"), "/etc/opencode",
	} {
		if folder != "" {
			files = append(files, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"))
		}
	}
	if file := env.Getenv("OPENCODE_CONFIG"); file != "" {
		files = append(files, file)
	}
	var found []rules.Rule
	for _, file := range files {
		var read any // one action, or an action for each pattern
		if err := host.ReadSetting(file, &read, "permission", "read"); err != nil {
			return nil, err
		}
		actions, ok := read.(map[string]any)
		if !ok {
			actions = map[string]any{"*": read}
		}
		for pattern, action := range actions {
			if action == "deny" || action == "ask" {
				found = append(found, rules.Rule{Raw: "read(" + host.Widen(pattern) + ")", Source: file})
			}
		}
	}
	return found, nil
}
