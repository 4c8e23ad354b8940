package host

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/pmode/pmode/pkg/internal/agent"
)

// faulty is a host that answers by calling itself.
type faulty func() (any, error)

func (faulty) Name() string                        { return "faulty" }
func (f faulty) Answer(Exchange) (any, error)      { return f() }
func (faulty) Refuse(_ []byte, message string) any { return "refused: " + message }

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestFailuresBecomeRefusals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalled, release := io.Pipe()
		defer release.Close()
		fine := func() (any, error) { return "allowed", nil }
		for _, tt := range []struct {
			answer faulty
			stdin  io.Reader
			want   string
		}{
			{func() (any, error) { return "allowed", errors.New("no luck") }, strings.NewReader("{}"), "no luck"},
			{func() (any, error) { panic("a bug") }, strings.NewReader("{}"), "internal error: a bug"},
			{fine, stalled, "no answer within"},
			{fine, endless{}, "limit of 64 MiB"},
		} {
			hook := Hook{Host: tt.answer, Open: func() (*agent.Supervisor, string, error) {
				return &agent.Supervisor{Getenv: func(string) string { return "" }}, "/", nil
			}}
			reply, _ := hook.Run(context.Background(), tt.stdin)
			if s, _ := reply.(string); !strings.HasPrefix(s, "refused") || !strings.Contains(s, tt.want) {
				t.Errorf("reply = %v, want a refusal with %q", reply, tt.want)
			}
			hook.NeverBlock = true
			if reply, err := hook.Run(context.Background(), tt.stdin); reply != nil || err == nil {
				t.Errorf("with NeverBlock: %v, %v; want silence and an error", reply, err)
			}
		}
	})
}

func TestPeek(t *testing.T) {
	for payload, want := range map[string]string{
		`{"a":{"event":"inner"},"event":"Stop","text":"cut he`: "Stop",
		`{"text":"\"event\":\"Stop\""`:                         "",
		`{"event":"Sto`:                                        "",
		`["event","Stop"]`:                                     "",
		``:                                                     "",
	} {
		if got := Peek([]byte(payload), "event"); got != want {
			t.Errorf("Peek(%s) = %q, want %q", payload, got, want)
		}
	}
}

func TestLines(t *testing.T) {
	big := strings.Repeat("b", 1<<20)
	var got []string
	for line, err := range Lines(strings.NewReader("\ufeffa\r\n\n" + big + "\n" + strings.Repeat("x", maxLine+1) + "\ncut")) {
		if err != nil {
			line = []byte(err.Error())
		}
		got = append(got, string(line))
	}
	if want := []string{"a", big, ErrLongLine.Error(), "cut"}; !cmp.Equal(got, want) {
		t.Errorf("got %.40q, want %.40q", got, want)
	}
}
