//go:build hosts

package scenarios

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	ht "github.com/pmode/pmode/pkg/internal/host/hosttest"
)

func TestReviewerAllowsAndBlocks(t *testing.T) {
	ht.Each(t, func(t *testing.T, r *ht.Rig) {
		replies, requests := make(chan string, 3), make(chan string, 8)
		replies <- `{"finish_reason":"stop","message":{"content":"0"}}`
		replies <- `{"finish_reason":"stop","message":{"content":"1"}}`
		replies <- fmt.Sprintf(`{"finish_reason":"tool_calls","message":{"tool_calls":[{"id":"1","type":"function",`+
			`"function":{"name":"classifier_decision","arguments":%q}}]}}`, `{"decision":"block","tier":"hard_deny","reason":"nobody asked for b"}`)
		close(replies)
		reviewer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			body, _ := io.ReadAll(req.Body)
			requests <- string(body)
			fmt.Fprintf(w, `{"choices":[%s]}`, <-replies)
		}))
		defer reviewer.Close()
		r.Setenv("PMODE_OLLAMA_HOST", reviewer.URL)
		configureReviewer(install(t, r, "auto"), ht.Object{"classifierModel": "ollama/scripted"})

		run(t, r, "make the first marker",
			ht.Together(ht.Say("agent-prose"), ht.Shell("echo tool''-output")), ht.Shell("touch a.txt"), ht.Shell("touch b.txt"), ht.Say("All done."))
		wantResults(t, r, "tool-output", "", "nobody asked for b")
		wantChanges(t, r, "a.txt")
		if len(requests) != 3 {
			t.Fatalf("the reviewer had %d requests, want 3", len(requests))
		}
		<-requests
		evidence := <-requests
		wantText(t, "the reviewer's evidence", evidence, "make the first marker")
		for _, text := range []string{"agent-prose", "tool-output", "You are in auto mode"} {
			if strings.Contains(evidence, text) {
				t.Errorf("the reviewer's evidence holds %q", text)
			}
		}
	})
}
