// Command observer plays an observed run on the fake host, with one 429 in the middle. The 429 costs
// one segment, which is reported; the observer reads on, and its report reaches the agent.
//
//	go run ./examples/observer
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
	"github.com/hostconform/hostconform/impl/observer"
)

// The first prompt is the user's and the second is the first delivery, so the 429 meets the second.
const story = `
version: 1
replies:
  - agent: implementer
    steps:
      - {say: Reading the parser., tool: {name: read, input: {path: parser.go}, output: package parser}}
      - {say: Reading its tests., hold: second, tool: {name: read, input: {path: parser_test.go}, output: ok}}
      - {say: Dropping the slow test., hold: third, tool: {name: edit, input: {path: parser_test.go}, output: edited}}
      - {say: Done., hold: last}
      - {say: I have put the test back.}
  - agent: watcher
    steps:
      - {say: ""}
      - {tool: {name: ObserverReport, input: {report: That test guards a real bug. Keep it.}}}
faults:
  - {on: session.prompt, after: 2, times: 1, status: 429, retry_after: 1s}
`

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	parsed, err := script.Parse("story", []byte(story))
	if err != nil {
		return err
	}
	fake, err := fakehost.New(fakehost.WithScript(parsed), fakehost.InMemory())
	if err != nil {
		return err
	}
	defer fake.Close()
	client, err := host.New(host.Config{URL: fake.URL(), HTTP: fake.Client(), Version: fake.Version(), Seams: host.AllSeams()})
	if err != nil {
		return err
	}

	// This is all that an integration does: a supervisor on the event stream, and one tool.
	news := make(chan string, 8)
	supervisor := observer.NewSupervisor(ctx, observer.Config{
		Host: client, Enabled: true,
		Agents: []observer.Definition{{Name: "implementer", Observer: "watcher"}, {Name: "watcher"}},
		OnLoss: func(_ string, loss *observer.Loss) { news <- loss.Error() },
	})
	stream, err := client.Subscribe(ctx, supervisor.Observe)
	if err != nil {
		return err
	}
	defer stream.Close()
	fake.HandleTool(observer.ReportToolName, func(ctx context.Context, call script.Call) (string, error) {
		verdict := supervisor.Report(ctx, call.SessionID, fmt.Sprint(call.Input["report"]))
		news <- verdict.Text
		return verdict.Text, nil
	})
	return play(ctx, out, fake, client, news)
}

// play lets the implementer work one step at a time, and tells what each step led to.
func play(ctx context.Context, out io.Writer, fake *fakehost.Host, client *host.Client, news <-chan string) error {
	session, err := client.Create(ctx, "Speed up the tests", "implementer")
	if err != nil {
		return err
	}
	if _, err := client.Prompt(ctx, session.ID, host.Input{Text: "Speed up the tests.", Wake: true}); err != nil {
		return err
	}
	// The implementer is held, so the first run to end is the observer's.
	if _, err := fake.Await(ctx, journal.Filter{Type: "session.execution.succeeded"}); err != nil {
		return err
	}
	fmt.Fprintln(out, "step 1: the observer reads it, and stays silent")
	fake.Release("second")
	fmt.Fprintln(out, "step 2:", <-news)
	fake.Release("third")
	fmt.Fprintln(out, "step 3:", <-news)
	fake.Release("last")
	if _, err := fake.Await(ctx, journal.Filter{Type: "session.execution.succeeded", Session: session.ID}); err != nil {
		return err
	}
	messages, err := client.Context(ctx, session.ID)
	if err != nil {
		return err
	}
	// The transcript ends in the report, the answer to it, and the host's mark for the end of a run.
	report, answer := messages[len(messages)-3], messages[len(messages)-2]
	fmt.Fprintf(out, "\nthe implementer reads:\n%s\nand says: %s\n", report.Text, answer.Text)
	return nil
}
