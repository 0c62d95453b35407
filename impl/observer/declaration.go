package observer

import "strings"

// Definition is what this package needs of an agent definition.
type Definition struct {
	Name string
	// Observer names the agent that watches this one's runs. Empty means none.
	Observer string
	// ObserverMessage is added to every delivery to that observer.
	ObserverMessage string
}

// WarningKind says why a declaration was not followed.
type WarningKind string

// The kinds of Warning.
const (
	WarnUnknownAgent WarningKind = "unknown-agent"
	WarnChained      WarningKind = "chained"
	WarnNoSeam       WarningKind = "no-seam"
)

// Warning tells the operator that a run goes unobserved.
type Warning struct {
	Kind WarningKind
	Text string
}

// Declaration is the question of who observes one run.
type Declaration struct {
	Observed Definition
	// ObservedIsObserver says that the run is itself an observer's.
	ObservedIsObserver bool
	Available          []Definition
	Prompts            Prompts
}

// Resolve returns the definition of the observer to start. It returns nil for a run that goes
// unobserved, with a warning if the run declared an observer. The feature gate is the caller's.
func (d Declaration) Resolve() (*Definition, *Warning) {
	if d.Observed.Observer == "" {
		return nil, nil
	}
	if d.ObservedIsObserver {
		return nil, d.warning(WarnChained)
	}
	var known []string
	for _, agent := range d.Available {
		if agent.Name == d.Observed.Observer {
			return &agent, nil
		}
		known = append(known, agent.Name)
	}
	return nil, d.warning(WarnUnknownAgent, "known", strings.Join(known, ", "))
}

func (d Declaration) warning(kind WarningKind, pairs ...any) *Warning {
	pairs = append(pairs, "agent", d.Observed.Name, "observer", d.Observed.Observer)
	return &Warning{Kind: kind, Text: d.Prompts.say("warning."+string(kind), pairs...)}
}
