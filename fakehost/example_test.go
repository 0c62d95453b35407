package fakehost_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
)

func post(host *fakehost.Host, path, body string) string {
	response, err := host.Client().Post(host.URL()+path, "application/json", strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(answer))
}

// A hold keeps a reply in flight for as long as the test needs it there.
func Example() {
	host, _ := fakehost.New(fakehost.WithScript(script.Script{Replies: []script.Reply{
		{Match: "review", Steps: []script.Step{{Say: "Half a thought", Hold: "midway"}}},
	}}))
	defer host.Close()

	post(host, "/api/session", `{"id":"ses_1"}`)
	post(host, "/api/session/ses_1/prompt", `{"text":"review the parser"}`)
	_ = host.AwaitHold(context.Background(), "midway")

	fmt.Println(post(host, "/api/session/ses_1/interrupt", ""))
	fmt.Println(post(host, "/api/session/ses_1/interrupt", ""))
	// Output:
	// 200 {"interrupted":true}
	// 200 {"interrupted":false}
}

func ExampleHost_AddFault() {
	host, _ := fakehost.New()
	defer host.Close()
	limited, _ := host.AddFault(script.Fault{On: "session.create", Times: 1, Status: 429, Body: "slow down"})

	fmt.Println(post(host, "/api/session", "{}"))
	fmt.Println(post(host, "/api/session", "{}")[:3], limited.Count())
	// Output:
	// 429 slow down
	// 200 1
}

func ExampleHost_Advance() {
	host, _ := fakehost.New(fakehost.WithManualClock(), fakehost.InMemory())
	defer host.Close()
	ids, _ := host.Preload(script.Session{Title: "lead"})
	settles := func() int { return len(host.Journal(journal.Filter{Type: "session.execution.succeeded"}).Entries) }

	_ = host.Fail(ids[0], script.Failure{Status: 429, RetryAfter: script.Duration(time.Hour)})
	fmt.Println(settles())
	_ = host.Advance(time.Hour)
	fmt.Println(settles())
	// Output:
	// 0
	// 1
}

func ExampleHost_HandleTool() {
	host, _ := fakehost.New()
	defer host.Close()
	ids, _ := host.Preload(script.Session{Title: "lead"})
	host.HandleTool("greet", func(_ context.Context, call script.Call) (string, error) {
		return fmt.Sprint("hello, ", call.Input["name"]), nil
	})

	_ = host.Play(ids[0], script.Step{Tool: &script.Tool{Name: "greet", Input: map[string]any{"name": "tester"}}})
	result, _ := host.Await(context.Background(), journal.Filter{Type: "session.tool.success"})
	fmt.Println(strings.Contains(string(result.Event), "hello, tester"))
	// Output: true
}
