package reviewer

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
)

const (
	anthropic = "anthropic"
	openAI    = "openai"
	ollama    = "ollama"
)

// provider is an API that pmode speaks itself. Its variables mean what they do to the provider's
// own clients, so only OpenAI's address includes the /v1.
type provider struct {
	name       string
	keyVar     string // "" if it takes no key
	addressVar string
	address    string
}

var providers = []provider{
	{anthropic, "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"},
	{openAI, "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://" + openAIServer + "/v1"},
	{ollama, "", "OLLAMA_HOST", "127.0.0.1"},
}

// Providers returns the names of the providers that pmode reaches without a host.
func Providers() []string {
	var names []string
	for _, p := range providers {
		names = append(names, p.name)
	}
	return names
}

func findProvider(name string) (provider, bool) {
	i := slices.IndexFunc(providers, func(p provider) bool { return p.name == name })
	if i < 0 {
		return provider{}, false
	}
	return providers[i], true
}

// ownPrefix makes a variable pmode's alone. The hosts read the plain ones too, and
// Claude Code bills a key that it finds there in place of the user's subscription.
const ownPrefix = "PMODE_"

// lookup returns a variable's value, and the form of its name that gave it.
func lookup(getenv func(string) string, variable string) (value, name string) {
	if value := strings.TrimSpace(getenv(ownPrefix + variable)); value != "" {
		return value, ownPrefix + variable
	}
	return strings.TrimSpace(getenv(variable)), variable
}

func (p provider) key(getenv func(string) string) string {
	if p.keyVar == "" {
		return ""
	}
	key, _ := lookup(getenv, p.keyVar)
	return key
}

func (p provider) lacksKey(getenv func(string) string) bool {
	return p.keyVar != "" && p.key(getenv) == ""
}

// base returns the address that the API's paths start from.
func (p provider) base(getenv func(string) string) (*url.URL, error) {
	address, variable := lookup(getenv, p.addressVar)
	address = cmp.Or(address, p.address)
	bareHost := p.name == ollama && !strings.Contains(address, "://")
	if bareHost {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The value may hold a password, so neither it nor err is shown.
		return nil, fmt.Errorf("%s is not an http or https address: correct or unset it", variable)
	}
	if bareHost && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "11434")
	}
	u.Path = cmp.Or(u.Path, "/") // JoinPath would leave the path relative
	if p.name != openAI {
		u = u.JoinPath("v1")
	}
	return u, nil
}
