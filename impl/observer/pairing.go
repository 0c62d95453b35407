package observer

import (
	"cmp"
	"context"
	"errors"
	"sync"
)

// DefaultBufferBytes bounds what may wait for a busy observer. A batch becomes one prompt, and a
// larger one would fill most models' context.
const DefaultBufferBytes = 512 << 10

// State is where a pairing stands. Every state but Armed is final.
type State string

// The states of a pairing. It stops by itself when its observer is stopped on purpose; Denied,
// Retired and Blocked come only from Retire.
const (
	Armed   State = "armed"
	Denied  State = "denied"
	Stopped State = "stopped"
	Retired State = "retired"
	Blocked State = "blocked"
)

// Spawner carries digests to an observer. A pairing makes one call at a time, and each call returns
// once the observer has finished with the digest. A panic counts as an error.
type Spawner interface {
	// SpawnFirstRun starts the observer. It is called for every batch until it succeeds once.
	SpawnFirstRun(ctx context.Context, framing, digest string) error
	// Deliver continues the same conversation.
	Deliver(ctx context.Context, digest string) error
}

// Restarter is a Spawner that can recover from [ErrResumeState]. With any other, that error costs
// the batch like every fault.
type Restarter interface {
	Spawner
	// RestartFresh starts the observer under a new identity and releases the old one.
	RestartFresh(ctx context.Context, framing, digest string) error
}

// PairingConfig describes a pairing. Only Spawner is required.
type PairingConfig struct {
	// Observed and Observer are agent names.
	Observed, Observer string
	// ObserverMessage follows the postamble of every delivery.
	ObserverMessage string
	// Label names the observed run in the framing prompt.
	Label   string
	Prompts Prompts
	Spawner Spawner
	// OnLoss hears of every segment that is neither delivered nor dropped by Retire. It is called
	// with no lock held, perhaps concurrently, and must not call Drain. A panic in it is counted.
	OnLoss func(*Loss)
	// BufferBytes bounds the envelopes that wait behind a delivery; the newest is kept whatever its
	// size. Zero means DefaultBufferBytes.
	BufferBytes int
	// Go starts the delivery loop on another goroutine. Nil means the go statement.
	Go func(loop func())
}

// Status is a snapshot of a pairing.
type Status struct {
	State State
	// ObservedRunning is true until EndObserved.
	ObservedRunning bool
	// Delivering is true until the batch in flight, and all behind it, is delivered or reported.
	Delivering bool
	// Buffered counts the segments that wait.
	Buffered int
	// OnLossFailures is how often OnLoss has panicked.
	OnLossFailures int
}

// Pairing delivers one observed run's segments to its observer, in order and one batch at a time.
// A failed delivery loses its batch and whatever waited behind it, but not the pairing. It is safe
// for concurrent use, and has a goroutine only while it delivers.
type Pairing struct {
	ctx    context.Context
	config PairingConfig
	// spawned belongs to the delivery loop.
	spawned bool

	mu       sync.Mutex
	state    State
	ended    bool
	buffer   backlog
	held     backlog
	failures int
	// idle is closed when the delivery loop ends, and is nil while there is none.
	idle chan struct{}
}

// NewPairing returns an armed pairing. The spawner is called with ctx.
func NewPairing(ctx context.Context, config PairingConfig) *Pairing {
	config.BufferBytes = cmp.Or(config.BufferBytes, DefaultBufferBytes)
	if config.Go == nil {
		config.Go = func(loop func()) { go loop() }
	}
	return &Pairing{ctx: ctx, config: config, state: Armed}
}

// Enqueue accepts a segment if the pairing is armed, and reports whether it did. It never waits for
// the observer.
func (p *Pairing) Enqueue(segment Segment) bool {
	envelope := Envelope(p.config.Observed, segment)
	p.mu.Lock()
	if p.state != Armed {
		p.mu.Unlock()
		return false
	}
	dropped := p.buffer.push(p.config.BufferBytes, append(p.held.take(), envelope)...)
	var batch []string
	if p.idle == nil {
		p.idle, batch = make(chan struct{}), p.buffer.take()
	}
	p.mu.Unlock()
	if batch != nil {
		p.config.Go(func() { p.pump(batch) })
	}
	p.report(LostOverflow, dropped, ErrOverflow)
	return true
}

// hold keeps a segment back, within the buffer's bound, to go ahead of the next that is enqueued.
func (p *Pairing) hold(segment Segment) {
	envelope := Envelope(p.config.Observed, segment)
	var dropped []string
	p.mu.Lock()
	if p.state == Armed {
		dropped = p.held.push(p.config.BufferBytes, envelope)
	}
	p.mu.Unlock()
	p.report(LostOverflow, dropped, ErrOverflow)
}

// pump is the delivery loop. It ends only under the lock and with an empty buffer, so no segment is
// ever left without a loop to carry it.
func (p *Pairing) pump(batch []string) {
	for len(batch) > 0 {
		var err error
		if panicked := contain(func() { err = p.deliver(batch) }); panicked != nil {
			err = panicked
		}
		if err != nil {
			p.fail(batch, err)
		}
		p.mu.Lock()
		if batch = p.buffer.take(); len(batch) == 0 {
			close(p.idle)
			p.idle = nil
		}
		p.mu.Unlock()
	}
}

func (p *Pairing) deliver(batch []string) error {
	c := p.config
	digest := c.Prompts.Batch(batch, c.ObserverMessage)
	if !p.spawned {
		err := c.Spawner.SpawnFirstRun(p.ctx, c.Prompts.Framing(c.Observed, c.Label), digest)
		p.spawned = err == nil
		return err
	}
	err := c.Spawner.Deliver(p.ctx, digest)
	restarter, ok := c.Spawner.(Restarter)
	if ok && errors.Is(err, ErrResumeState) && p.Status().State == Armed {
		return restarter.RestartFresh(p.ctx, c.Prompts.FreshFraming(c.Observed, c.Label), digest)
	}
	return err
}

// fail gives up a batch and what waited behind it, which may be the run's last segment.
func (p *Pairing) fail(batch []string, err error) {
	p.mu.Lock()
	stranded := p.buffer.take()
	if errors.Is(err, ErrStoppedByUser) && p.state == Armed {
		p.state = Stopped
		stranded = append(stranded, p.held.take()...)
	}
	p.mu.Unlock()
	p.report(LostDelivery, batch, err)
	p.report(LostStranded, stranded, err)
}

func (p *Pairing) report(cause LossCause, envelopes []string, err error) {
	if len(envelopes) == 0 || p.config.OnLoss == nil {
		return
	}
	if contain(func() { p.config.OnLoss(&Loss{Cause: cause, Envelopes: envelopes, Err: err}) }) != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.failures++
	}
}

// Drain waits until nothing is in flight or buffered and every loss has been reported, or until ctx
// ends. It cannot fail, so it is safe on the observed run's way out.
func (p *Pairing) Drain(ctx context.Context) {
	p.mu.Lock()
	idle := p.idle
	p.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
}

// Retire ends an armed pairing in the given state and drops its buffer, unreported. A delivery in
// flight runs on. Retiring to Armed, or for a second time, does nothing.
func (p *Pairing) Retire(state State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state == Armed && state != Armed {
		p.state = state
		p.buffer, p.held = backlog{}, backlog{}
	}
}

// EndObserved records that the observed run is over. Deliveries go on, but reports are refused.
func (p *Pairing) EndObserved() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
}

// Status returns a snapshot.
func (p *Pairing) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Status{
		State:           p.state,
		ObservedRunning: !p.ended,
		Delivering:      p.idle != nil,
		Buffered:        len(p.buffer.envelopes),
		OnLossFailures:  p.failures,
	}
}
