package ui

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdingSignals runs a prompt. A signal that would end the process first ends the prompt,
// so that the terminal is left as it was found.
func holdingSignals(ctx context.Context, prompt func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	signals, held := make(chan os.Signal, 1), make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		held <- <-signals
		cancel()
	}()
	err := prompt(ctx)
	signal.Stop(signals)
	close(signals)
	if s, ok := (<-held).(syscall.Signal); ok {
		raise(os.Getpid(), s)
	}
	return err
}

// Interrupt does what Ctrl-C would have done if a prompt had not been reading the keys: it
// interrupts every process in the foreground, this one included.
func Interrupt() { raise(-syscall.Getpgrp(), syscall.SIGINT) }

// EndInterrupted ends this process by SIGINT. A script stops for that, and not for the status 130.
func EndInterrupted() { raise(os.Getpid(), syscall.SIGINT) }

// raise sends a signal that is meant to end this process, and gives it time to arrive.
// A caller stops only if it sees its child die of the signal.
func raise(pid int, s syscall.Signal) {
	if syscall.Kill(pid, s) == nil && !signal.Ignored(s) {
		time.Sleep(time.Second)
	}
}
