package reviewer

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const (
	anthropic = "anthropic"
	openAI    = "openai"
	ollama    = "ollama"
)

// Providers returns the names that a model's name can start with.
func Providers() []string { return []string{anthropic, openAI, ollama} }

// Model is a provider and its own name for a model.
type Model struct{ Provider, ID string }

// ParseModel reads "provider/id". The id may hold further slashes.
func ParseModel(name string) (Model, error) {
	provider, id, _ := strings.Cut(name, "/")
	if !slices.Contains(Providers(), provider) || id == "" || strings.ContainsFunc(id, unicode.IsSpace) {
		return Model{}, fmt.Errorf("%q is not a reviewer model: use anthropic/MODEL, openai/MODEL or ollama/MODEL", name)
	}
	return Model{Provider: provider, ID: id}, nil
}

// String returns the name that [ParseModel] reads.
func (m Model) String() string { return m.Provider + "/" + m.ID }

// MissingEnv names the environment variable that m needs and getenv lacks.
// It is empty if there is none.
func (m Model) MissingEnv(getenv func(string) string) string {
	if variable, key := m.key(getenv); key == "" {
		return variable
	}
	return ""
}

// key returns the provider's key and the variable that holds it, if it takes one.
func (m Model) key(getenv func(string) string) (variable, key string) {
	if m.Provider == ollama {
		return "", ""
	}
	variable = strings.ToUpper(m.Provider) + "_API_KEY"
	return variable, strings.TrimSpace(getenv(variable))
}

// endpoint returns the address to post to. Each variable means what it does to
// the provider's own clients, so only OpenAI's includes the /v1.
func (m Model) endpoint(getenv func(string) string) (*url.URL, error) {
	variable, base, path := "OLLAMA_HOST", "127.0.0.1", "v1/chat/completions"
	switch m.Provider {
	case anthropic:
		variable, base, path = "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "v1/messages"
	case openAI:
		variable, base, path = "OPENAI_BASE_URL", "https://api.openai.com/v1", "chat/completions"
	}
	base = cmp.Or(strings.TrimSpace(getenv(variable)), base)
	bareHost := m.Provider == ollama && !strings.Contains(base, "://")
	if bareHost {
		base = "http://" + base
	}
	u, err := url.Parse(base)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value may hold a password, so neither it nor err is shown.
		return nil, fmt.Errorf("%s is not an http or https address: correct or unset it", variable)
	}
	if bareHost && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "11434")
	}
	u.Path = cmp.Or(u.Path, "/") // JoinPath would leave the path relative
	return u.JoinPath(path), nil
}
