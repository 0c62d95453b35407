package observer

// backlog is envelopes that wait, oldest first. The zero value is empty.
type backlog struct {
	envelopes []string
	bytes     int
}

// push adds envelopes, and returns the oldest ones that had to go for the rest to fit within limit
// bytes. The newest stays whatever its size.
func (b *backlog) push(limit int, envelopes ...string) (dropped []string) {
	for _, envelope := range envelopes {
		b.envelopes = append(b.envelopes, envelope)
		b.bytes += len(envelope)
	}
	for b.bytes > limit && len(b.envelopes) > 1 {
		dropped = append(dropped, b.envelopes[0])
		b.bytes -= len(b.envelopes[0])
		b.envelopes[0] = ""
		b.envelopes = b.envelopes[1:]
	}
	return dropped
}

// take empties the backlog.
func (b *backlog) take() []string {
	envelopes := b.envelopes
	*b = backlog{}
	return envelopes
}
