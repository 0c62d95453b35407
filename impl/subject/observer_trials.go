package subject

import (
	"context"
	"errors"

	"github.com/hostconform/hostconform/impl/observer"
	"github.com/hostconform/hostconform/steps/protocol"
)

// The trials run the library's parts with sinks and spawners that no host could stand in for.

func tryTap(trial protocol.TapTrial) (answer, error) {
	var result protocol.TapResult
	tap := observer.NewTap(func(events []observer.Event) {
		var segment []protocol.Activity
		for _, event := range events {
			segment = append(segment, protocol.NewActivity(string(event.Kind), event.Name, event.Text))
		}
		result.Segments = append(result.Segments, segment)
		if trial.FailingSink {
			panic("the sink failed")
		}
	})
	for _, record := range trial.Records {
		switch record.Type {
		case "flush":
			tap.FlushSegment()
		case protocol.ActivityTurnEnded:
			tap.Finish(record.Reason)
		default:
			tap.Record(eventOf(record))
		}
	}
	result.Failures = tap.FlushFailures()
	return answer{Outcome: result}, nil
}

func tryPairing(ctx context.Context, trial protocol.PairingTrial) answer {
	var result protocol.PairingResult
	scripted := &scriptedSpawner{answers: trial.Answers}
	config := observer.PairingConfig{Spawner: scripted, OnLoss: func(loss *observer.Loss) {
		result.Errors = append(result.Errors, loss.Error())
		if trial.FailingSink {
			panic("the sink failed")
		}
	}}
	if trial.NoRestart {
		config.Spawner = struct{ observer.Spawner }{scripted}
	}
	pairing := observer.NewPairing(ctx, config)
	for range trial.Segments {
		pairing.Enqueue(observer.Segment{Activity: []observer.Event{{Kind: observer.AssistantText, Text: "working"}}})
		pairing.Drain(context.WithoutCancel(ctx)) // the spawner never blocks
	}
	status := pairing.Status()
	result.Calls, result.Failures, result.State = scripted.calls, status.OnLossFailures, string(status.State)
	return answer{Outcome: result}
}

type scriptedSpawner struct{ answers, calls []string }

func (s *scriptedSpawner) SpawnFirstRun(context.Context, string, string) error {
	return s.answer("spawn")
}
func (s *scriptedSpawner) Deliver(context.Context, string) error { return s.answer("deliver") }
func (s *scriptedSpawner) RestartFresh(context.Context, string, string) error {
	return s.answer("restart")
}

func (s *scriptedSpawner) answer(call string) error {
	s.calls = append(s.calls, call)
	if len(s.calls) > len(s.answers) {
		return nil
	}
	switch s.answers[len(s.calls)-1] {
	case "fault":
		return errors.New("the spawner failed")
	case "panic":
		panic("the spawner broke")
	case "stopped":
		return observer.ErrStoppedByUser
	case "lost":
		return observer.ErrResumeState
	default:
		return nil
	}
}
