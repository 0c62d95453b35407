package join_test

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
	"github.com/hostconform/hostconform/impl/join"
)

// A child that an earlier process dispatched is adopted by its title. Stopping it changes nothing,
// and the answer says so.
func Example() {
	fake, _ := fakehost.New(fakehost.WithManualClock(), fakehost.WithScript(script.Script{Sessions: []script.Session{
		{ID: "ses_lead", Agent: "team"},
		{ID: "ses_child", Parent: "ses_lead", Title: "tm:reviewer:Check the parser", Messages: []script.Message{
			{User: "Check it."}, {Assistant: "It drops the last token."},
		}},
	}}))
	defer fake.Close()

	ctx := context.Background()
	client, _ := host.New(host.Config{URL: fake.URL(), Version: fake.Version(), Seams: host.AllSeams()})
	joiner := join.New(client, join.Config{})
	events, _ := client.Subscribe(ctx, joiner.Observe)
	defer events.Close()

	call := join.Call{SessionID: "ses_lead", Agent: "team", Args: json.RawMessage(`{"waitMs": 60000}`)}
	fmt.Println(joiner.Join(ctx, call).Text)

	call.Args = json.RawMessage(`{"cancel": true, "ids": "ses_child"}`)
	fmt.Println(joiner.Join(ctx, call).Children[0].Stop.Outcome)
	// Output:
	// Children: 0 running, 1 finished, 0 failed.
	// ses_child reviewer "Check the parser": finished after 0s, as read back from the host
	//   This row was rebuilt from the host's session tree, not observed live.
	//   Reply:
	//   | It drops the last token.
	// Could not check the goal for open items: session.todo: no seam
	// idle
}
