package sandbox

import (
	"errors"
	"io"
	"os"
	"os/exec"
)

// streams carries the command's input and output through pipes. Given the caller's own
// descriptors, it could change the files or the terminal behind them.
type streams struct {
	theirs  []*os.File
	outputs []*output
}

// output is one stream that the command writes.
type output struct {
	done chan struct{}
	tail tail
}

func (s *streams) start(cmd *exec.Cmd, spec Spec) error {
	defer func() {
		for _, f := range s.theirs {
			f.Close()
		}
	}()
	stdin, errIn := s.input(spec.Stdin)
	stdout, errOut := s.output(spec.Stdout)
	stderr, errErr := stdout, error(nil)
	if spec.Stderr != spec.Stdout {
		stderr, errErr = s.output(spec.Stderr)
	}
	if err := errors.Join(errIn, errOut, errErr); err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	return cmd.Start()
}

// input is not waited for, since a command need not read to the end.
func (s *streams) input(from io.Reader) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.theirs = append(s.theirs, r)
	go func() {
		defer w.Close()
		if from != nil {
			_, _ = io.Copy(w, from) // either way, the input has ended
		}
	}()
	return r, nil
}

func (s *streams) output(to io.Writer) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out := &output{done: make(chan struct{})}
	s.theirs, s.outputs = append(s.theirs, w), append(s.outputs, out)
	go func() {
		defer close(out.done)
		defer r.Close()
		_, _ = io.Copy(io.MultiWriter(&out.tail, to), r) // after an error, the command meets a closed pipe
	}()
	return w, nil
}

func (s *streams) wait() {
	for _, out := range s.outputs {
		<-out.done
	}
}

func (s *streams) tails() (all []byte) {
	for _, out := range s.outputs {
		all = append(all, out.tail...)
	}
	return all
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10
	if len(*t) > 2*keep {
		*t = append((*t)[:0], (*t)[len(*t)-keep:]...)
	}
	*t = append(*t, p...)
	return len(p), nil
}
