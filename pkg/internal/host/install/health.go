package install

import (
	"fmt"

	"github.com/pmode/pmode/pkg/internal/agent"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/store/session"
	"github.com/pmode/pmode/pkg/internal/text"
)

// ExamineCore checks what all hosts depend on: the state and the config files.
func ExamineCore(sup *agent.Supervisor, ref session.Ref) []host.Finding {
	var findings []host.Finding
	add := func(level host.Level, text, remedy string) {
		findings = append(findings, host.Finding{Level: level, Text: text, Remedy: remedy})
	}

	if st, err := sup.Read(ref); err != nil {
		add(host.Failure, err.Error(), "until then, only reads pass")
	} else {
		overview, subject := sup.Overview(ref, st), "the session"
		for _, c := range overview.Conversations[:min(len(overview.Conversations), 5)] {
			add(host.OK, fmt.Sprintf("the conversation %s in %s has the mode %s", c.Conversation, c.Host, c.Meaning()), "")
			subject = "for new conversations, the session"
		}
		if st.Conversation != nil {
			subject = "the conversation"
		}
		add(host.OK, fmt.Sprintf("%s is in %s mode", subject, overview.Mode), "")
		if !st.Guard() {
			add(host.Warning, "the guard is off", "run `pmode automode on`")
		}
		for _, c := range session.Conversations(sup.Store.Path(ref), st.Session) {
			if c.Err != nil {
				add(host.Failure, c.Err.Error(), "until then, only reads pass in that conversation")
			}
		}
	}
	if err := sup.Store.Writable(); err != nil {
		add(host.Failure, err.Error(), "until then, only reads pass")
	}

	cfg := sup.ConfigIn(ref.Root, ref.Dir)
	for _, d := range cfg.Diagnostics {
		if d.Breaks {
			add(host.Failure, d.String(), "correct it, then run `pmode automode reload`; until then only reads pass")
		} else {
			add(host.Warning, d.String(), "attend to it, then run `pmode automode reload`")
		}
	}
	if len(cfg.Diagnostics) == 0 {
		add(host.OK, "the config is sound ("+text.Count(len(cfg.Files), "source")+")", "")
	}
	return findings
}
