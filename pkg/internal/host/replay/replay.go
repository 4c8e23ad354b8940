// Package replay puts the tool calls of past transcripts to the gate. It runs, records
// and sends nothing, and its memory does not grow with a transcript's size.
package replay

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/pmode/pmode/pkg/internal/call"
	"github.com/pmode/pmode/pkg/internal/host"
	"github.com/pmode/pmode/pkg/internal/policy/gate"
	"github.com/pmode/pmode/pkg/internal/store/session"
)

// ErrNoTranscript reports a file that no host recognizes.
var ErrNoTranscript = errors.New("it is not a transcript of pi, Claude Code or Codex")

// recognitionLines is how far into a file its host has to show.
const recognitionLines = 200

// Replay tallies what one policy makes of any number of transcripts.
type Replay struct {
	gate  gate.Gate
	env   host.Env
	hosts []host.Archivist
	tally *tally
}

// New returns a replay through g. Each transcript's own project stands in for g's root.
func New(g gate.Gate, env host.Env, hosts []host.Archivist) *Replay {
	return &Replay{gate: g, env: env, hosts: hosts, tally: newTally()}
}

// Read replays the transcript in src. Lines that cannot be read are counted as skipped.
func (r *Replay) Read(ctx context.Context, name string, src io.Reader) error {
	var parse host.Parser
	var judges *judges
	defer func() { judges.finish() }()
	lines, skipped := 0, 0
	for line, err := range host.Lines(src) {
		if err != nil && !errors.Is(err, host.ErrLongLine) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if lines++; parse == nil && err == nil {
			parse = r.parserFor(line)
		}
		var entries []call.Entry
		switch {
		case parse == nil && lines == recognitionLines:
			return ErrNoTranscript
		case err != nil:
		case parse == nil:
			err = host.Whole(line)
		default:
			entries, err = parse(line)
		}
		if err != nil {
			skipped++
		}
		for _, entry := range entries {
			if entry.Call == nil {
				continue
			}
			if entry.Call.Dir = cmp.Or(entry.Call.Dir, r.gate.Root); judges == nil {
				judges = startJudges(&r.gate, session.ProjectRoot(entry.Call.Dir), func(c call.Call, v verdict) { r.tally.add(c, v, name) })
			}
			judges.add(*entry.Call)
		}
	}
	if parse == nil {
		return ErrNoTranscript
	}
	r.tally.Transcripts++ // the judges change other fields
	r.tally.Skipped += skipped
	return nil
}

func (r *Replay) parserFor(line []byte) host.Parser {
	for _, h := range r.hosts {
		if h.Recognizes(line) {
			return h.NewParser(r.env)
		}
	}
	return nil
}

// Report returns the result so far.
func (r *Replay) Report() Report {
	report := r.tally.report()
	report.Mode = r.gate.Mode
	return report
}
