package pi

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
)

func tool(name string) host.Tool {
	switch name {
	case "bash":
		return host.Tool{Kind: call.Shell, Command: "command"}
	case "read":
		return host.Tool{Kind: call.Read, Path: "path"}
	case "write":
		return host.Tool{Kind: call.Write, Path: "path"}
	case "edit":
		return host.Tool{Kind: call.Edit, Path: "path"}
	case "ls":
		return host.Tool{Kind: call.List, Path: "path"}
	case "find":
		return host.Tool{Kind: call.Find, Path: "path", Query: "pattern"}
	case "grep":
		return host.Tool{Kind: call.Grep, Path: "path", Query: "pattern", Filter: "glob"}
	case "tool_search", "codemode": // each call of a script comes by on its own
		return host.Tool{Kind: call.Meta}
	}
	return host.MCPResource(name)
}

func translate(env host.Env, name, dir string, input json.RawMessage) call.Call {
	c := tool(name).Call(env, name, dir, input)
	if name == "powershell" {
		c.Kind, c.Problem = call.Unparsable, "pmode does not read PowerShell"
	}
	for i, path := range c.Paths {
		var err error
		if c.Paths[i], err = resolve(env, dir, path); err != nil {
			c.Kind, c.Problem, c.Paths = call.Unparsable, "its path is not a valid file URL", nil
			break
		}
	}
	if c.Kind == call.Read {
		c.Paths = append(c.Paths, respellings(c.Paths[0])...)
	}
	return c
}

// resolve repeats what pi's tools do to a path before they use it.
func resolve(env host.Env, dir, path string) (string, error) {
	path = strings.Map(func(r rune) rune {
		if r == 0xA0 || 0x2000 <= r && r <= 0x200A || r == 0x202F || r == 0x205F || r == 0x3000 {
			return ' '
		}
		return r
	}, path)
	path = env.ExpandHome(strings.TrimPrefix(path, "@"))
	if strings.HasPrefix(path, "file://") {
		// As Node's URL parser does.
		u, err := url.Parse(strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "").Replace(strings.TrimRight(path, " ")))
		if err != nil {
			return "", err
		}
		path = "/" + u.Path
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(dir, path), nil
	}
	return filepath.Clean(path), nil // pi folds ".." without following links
}

// respellings returns the files that pi's read tool would take in place of a missing one.
func respellings(path string) (found []string) {
	decomposed := norm.NFD.String(path)
	for _, other := range []string{
		strings.NewReplacer(" AM.", "\u202fAM.", " PM.", "\u202fPM.", " am.", "\u202fam.", " pm.", "\u202fpm.").Replace(path),
		decomposed,
		strings.ReplaceAll(path, "'", "’"),
		strings.ReplaceAll(decomposed, "'", "’"),
	} {
		if other == path {
			continue
		}
		if _, err := os.Stat(other); err == nil {
			found = append(found, other)
		}
	}
	return found
}
