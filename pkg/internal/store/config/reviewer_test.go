package config

import "testing"

func TestPiAutomodeUsersGetTheConversationsModel(t *testing.T) {
	const (
		piFile = "home/.pi/agent/extensions/pi-automode/config.json"
		off    = `{"autoMode": {"classifierModel": ""}}`
	)
	tests := []struct {
		name            string
		files           files
		inPi, elsewhere string
	}{
		{"no config", files{}, "", ""},
		{"pmode's own config", files{userFile: "{}"}, "", ""},
		{"its config", files{piFile: "{}"}, "host", ""},
		{"its variable", files{"PI_AUTOMODE_SETTINGS_JSON": "{}"}, "host", ""},
		{"its config names a model", files{piFile: `{"autoMode": {"classifierModel": "a/b"}}`}, "a/b", "a/b"},
		{"the user switched it off", files{piFile: "{}", userFile: off}, "", ""},
		{"a project cannot switch it off", files{piFile: "{}", projectFile: off}, "host", ""},
		{"a project cannot switch it on", files{"repo/.pi/automode.json": "{}", "repo/.pi/automode.local.json": "{}"}, "", ""},
		{"chosen for all", files{userFile: `{"autoMode": {"classifierModel": "host"}}`}, "host", "host"},
	}
	for _, tt := range tests {
		c := setUp(t, tt.files).Load()
		equal(t, tt.name, []string{c.In(Pi).Reviewer().Model, c.In("claude").Reviewer().Model}, []string{tt.inPi, tt.elsewhere})
	}
}
