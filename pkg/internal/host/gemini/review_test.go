package gemini

import (
	"errors"
	"strings"
	"testing"

	"github.com/pmode/pmode/pkg/internal/agent/reviewer"
	"github.com/pmode/pmode/pkg/internal/host/headless"
)

const routedAnswer = `Loaded cached credentials.
{
  "response": "0\n{",
  "stats": {"models": {
    "router": {"tokens": {"input": 5, "candidates": 1}, "roles": {"utility_router": {}}},
    "chosen": {"tokens": {"input": 20, "cached": 7, "candidates": 1, "thoughts": 3}, "roles": {"main": {}}}
  }}
}`

func TestReadAnswer(t *testing.T) {
	r, err := readAnswer(headless.Output{Stdout: []byte(routedAnswer)})
	usage := reviewer.Usage{Input: 25, Output: 5, CacheRead: 7}
	if err != nil || r.Text != "0\n{" || r.Model != "chosen" || r.Usage != usage {
		t.Errorf("got %+v, %v", r, err)
	}

	failure := "Error: x\n    at run (file.js) {\n  status: 401\n}\n{\n  \"error\": {\"message\": \"bad key\"}\n}\n"
	_, err = readAnswer(headless.Output{Stderr: []byte(failure), Err: errors.New("exit status 1")})
	if err == nil || err.Error() != "bad key" {
		t.Errorf("got the error %v, want the server's", err)
	}
}

func FuzzReadAnswer(f *testing.F) {
	f.Add(routedAnswer)
	f.Fuzz(func(t *testing.T, stdout string) {
		if r, err := readAnswer(headless.Output{Stdout: []byte(stdout)}); err == nil && !strings.Contains(stdout, "{") {
			t.Errorf("%q gave the answer %+v", stdout, r)
		}
		if _, err := readAnswer(headless.Output{Stdout: []byte(stdout), Err: errors.New("killed")}); err == nil {
			t.Errorf("%q was accepted from a run that failed", stdout)
		}
	})
}
