package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/text"
)

// config is what pmode reads of a config.toml.
type config struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]hookState `toml:"state"`
	} `toml:"hooks"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
	Servers map[string]host.Server `toml:"mcp_servers"`
}

type hookState struct {
	Hash    string `toml:"trusted_hash"`
	Enabled *bool  `toml:"enabled"`
}

func configDir(env host.Env) string {
	return cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
}

func configFile(dir string) string { return filepath.Join(dir, "config.toml") }

func decodeTOML(data []byte, v any) error {
	err := toml.NewDecoder(text.NewReader(bytes.NewReader(data))).Decode(v)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

// readConfig returns the config in dir. A missing file is an empty one.
func readConfig(dir string) (c config, err error) {
	data, err := host.ReadFile(configFile(dir))
	if err == nil {
		err = decodeTOML(data, &c)
	}
	return c, err
}
