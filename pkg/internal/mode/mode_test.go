package mode

import "testing"

func TestParse(t *testing.T) {
	for name, want := range map[string]Mode{
		"default": Default, "ask": Default, "Normal": Default,
		"PLAN": Plan, "plan\r": Plan,
		"auto": Auto, "accept-edits": Auto,
		"": "", "paln": "", "next": "",
	} {
		got, err := Parse(name)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("Parse(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestNextCyclesThroughAll(t *testing.T) {
	all := All()
	for i, m := range all {
		if got, want := m.Next(), all[(i+1)%len(all)]; got != want {
			t.Errorf("%s.Next() = %s, want %s", m, got, want)
		}
	}
}
