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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
