// Command fakehost serves a fake of the OpenCode host and gates integrations against it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/hostconform/hostconform/internal/hidepath"
)

func init() { hidepath.Restore() }

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	code := Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
