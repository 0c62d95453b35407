package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hostconform/hostconform/fakehost/clock"
)

func TestAdvanceFiresDueTimersInOrderAtTheirOwnTime(t *testing.T) {
	c := clock.NewManual()
	start := c.Now()
	var fired []string
	note := func(name string) func() {
		return func() { fired = append(fired, name+" "+c.Now().Sub(start).String()) }
	}
	c.AfterFunc(3*time.Second, note("older"))
	stopFired := c.AfterFunc(3*time.Second, note("younger"))
	c.AfterFunc(time.Second, func() { c.AfterFunc(time.Second, note("armed on the way")) })
	c.AfterFunc(5*time.Second, note("not due"))
	assert.True(t, c.AfterFunc(time.Second, note("stopped"))())

	c.Advance(4 * time.Second)
	assert.Equal(t, []string{"armed on the way 2s", "older 3s", "younger 3s"}, fired)
	assert.Equal(t, 4*time.Second, c.Now().Sub(start))
	assert.False(t, stopFired())
}
