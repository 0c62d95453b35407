package subject

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hostconform/hostconform/impl/observer"
	"github.com/hostconform/hostconform/steps/protocol"
)

// maxLostKept bounds the lost envelopes that one scenario keeps for the runner to read. It is far
// above what any scenario loses; past it, the state hook fails.
const maxLostKept = 10_000

func observerPart() part {
	return part{profiles: []string{"envelope", "observer"}, mount: mountObserver}
}

func mountObserver(s *scenario) error {
	prompts := observer.Prompts{Wording: s.words}
	log := &observerLog{sessions: map[string]*observedSession{}}
	config := observer.Config{
		Host: s.host, Enabled: s.start.Features[protocol.FeatureObservers], Prompts: prompts,
		Deadline: s.limit(protocol.LimitDelivery), BufferBytes: int(s.start.Limits[protocol.LimitObserverBuffer]),
		OnPaired: log.paired, OnWarning: log.warned, OnLoss: log.lost,
	}
	for _, agent := range s.start.Agents {
		config.Agents = append(config.Agents,
			observer.Definition{Name: agent.Name, Observer: agent.Observer, ObserverMessage: agent.ObserverMessage})
	}
	log.supervisor = observer.NewSupervisor(s.ctx, config)
	s.listeners = append(s.listeners, log.supervisor.Observe)

	s.tools[observer.ReportToolName] = verdictTool(func(caller string, args protocol.ReportArgs) observer.Verdict {
		return log.supervisor.Report(s.ctx, caller, args.Report)
	})
	s.tools[observer.MessageToolName] = verdictTool(func(caller string, args protocol.MessageArgs) observer.Verdict {
		return log.supervisor.SendMessage(s.ctx, caller, args.To, args.Message)
	})
	s.hooks[protocol.HookObserverState] = hook(log.state)
	s.hooks[protocol.HookObserverRetire] = hook(log.retire)
	mountRendering(s, prompts)
	s.hooks[protocol.HookLibraryTap] = hook(tryTap)
	s.hooks[protocol.HookLibraryPairing] = hook(func(trial protocol.PairingTrial) (answer, error) { return tryPairing(s.ctx, trial), nil })
	return nil
}

func verdictTool[Args any](run func(caller string, args Args) observer.Verdict) func(invocation) (answer, error) {
	return func(call invocation) (answer, error) {
		var args Args
		if err := decode(call.Args, &args); err != nil {
			return answer{Outcome: protocol.ObserverVerdict{Outcome: string(observer.Failed)}, Text: err.Error(), IsError: true}, nil
		}
		verdict := run(call.SessionID, args)
		return answer{
			Outcome: protocol.ObserverVerdict{Outcome: string(verdict.Outcome)},
			Text:    verdict.Text, IsError: verdict.Outcome != observer.Queued,
		}, nil
	}
}

func mountRendering(s *scenario, prompts observer.Prompts) {
	s.hooks[protocol.HookObserverDigest] = hook(func(args protocol.DigestArgs) (answer, error) {
		var envelopes []string
		for _, given := range args.Segments {
			segment := observer.Segment{Trigger: given.Trigger}
			for _, activity := range given.Activity {
				segment.Activity = append(segment.Activity, eventOf(activity))
			}
			envelopes = append(envelopes, observer.Envelope(args.Agent, segment))
		}
		if args.Bare && len(envelopes) == 1 {
			return answer{Text: envelopes[0]}, nil
		}
		return answer{Text: prompts.Batch(envelopes, args.ObserverMessage)}, nil
	})
	s.hooks[protocol.HookObserverFraming] = hook(func(args protocol.FramingArgs) (answer, error) {
		if args.Fresh {
			return answer{Text: prompts.FreshFraming(args.Agent, args.Label)}, nil
		}
		return answer{Text: prompts.Framing(args.Agent, args.Label)}, nil
	})
	s.hooks[protocol.HookObserverFrame] = hook(func(args protocol.FrameArgs) (answer, error) {
		return answer{Text: observer.FrameReport(args.Agent, args.Report)}, nil
	})
}

func eventOf(activity protocol.Activity) observer.Event {
	return observer.Event{Kind: observer.Kind(activity.Type), Name: activity.Name, Text: activity.Payload()}
}

// observerLog keeps what the supervisor's sinks were told.
type observerLog struct {
	supervisor *observer.Supervisor

	mu        sync.Mutex
	sessions  map[string]*observedSession
	lostCount int
}

type observedSession struct {
	pairing  *observer.Pairing
	lost     []string
	warnings []protocol.ObserverWarning
}

func (l *observerLog) with(id string, use func(*observedSession)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sessions[id] == nil {
		l.sessions[id] = &observedSession{lost: []string{}, warnings: []protocol.ObserverWarning{}}
	}
	use(l.sessions[id])
}

func (l *observerLog) paired(id string, pairing *observer.Pairing) {
	l.with(id, func(s *observedSession) { s.pairing = pairing })
}

func (l *observerLog) warned(id string, warning observer.Warning) {
	l.with(id, func(s *observedSession) {
		s.warnings = append(s.warnings, protocol.ObserverWarning{Kind: string(warning.Kind), Text: warning.Text})
	})
}

func (l *observerLog) lost(id string, loss *observer.Loss) {
	l.with(id, func(s *observedSession) {
		if l.lostCount += len(loss.Envelopes); l.lostCount <= maxLostKept {
			s.lost = append(s.lost, loss.Envelopes...)
		}
	})
}

func (l *observerLog) state(args protocol.PairingArgs) (result answer, err error) {
	state := protocol.ObserverState{State: "none", Observers: l.supervisor.Observers()}
	l.with(args.SessionID, func(s *observedSession) {
		state.Lost, state.Warnings = slices.Clone(s.lost), slices.Clone(s.warnings)
		if s.pairing != nil {
			state.State = string(s.pairing.Status().State)
		}
		if l.lostCount > maxLostKept {
			err = fmt.Errorf("%d segments were lost, and only %d are kept", l.lostCount, maxLostKept)
		}
	})
	return answer{Outcome: state}, err
}

func (l *observerLog) retire(args protocol.PairingArgs) (answer, error) {
	state := observer.State(args.State)
	if !slices.Contains([]observer.State{observer.Denied, observer.Stopped, observer.Retired, observer.Blocked}, state) {
		return answer{}, &protocol.Error{Code: protocol.CodeInvalid, Message: "state must be denied, stopped, retired or blocked"}
	}
	l.with(args.SessionID, func(s *observedSession) {
		if s.pairing != nil {
			s.pairing.Retire(state)
		}
	})
	return l.state(args)
}
