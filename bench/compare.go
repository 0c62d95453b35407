package main

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hostconform/hostconform/fakehost"
)

type starter func(context.Context) (server, error)

func (b bench) start(ctx context.Context) error {
	fakeTime, fakeMiB, err := coldStarts(ctx, 21, b.startFake)
	if err != nil {
		return err
	}
	realTime, realMiB, err := coldStarts(ctx, 5, b.startReal)
	if err != nil {
		return err
	}
	compare("process start to first finished turn", fakeTime, realTime, 100)
	row("resident memory after one turn", fmt.Sprintf("%.1f MiB", fakeMiB), fmt.Sprintf("%.0f MiB", realMiB),
		fmt.Sprintf("1/%.1f", realMiB/fakeMiB), verdict(realMiB >= 10*fakeMiB, "1/10"))
	return nil
}

// coldStarts returns the medians of n starts, each up to the end of its first turn.
func coldStarts(ctx context.Context, n int, start starter) (time.Duration, float64, error) {
	times, sizes := make([]time.Duration, n), make([]float64, n)
	for i := range n {
		began := time.Now()
		s, err := start(ctx)
		if err != nil {
			return 0, 0, err
		}
		if err = s.turn(ctx); err == nil {
			times[i] = time.Since(began)
			sizes[i], err = s.residentMiB()
		}
		s.stop()
		if err != nil {
			return 0, 0, err
		}
	}
	return median(times), median(sizes), nil
}

func (b bench) turn(ctx context.Context) error {
	fake, err := warmTurns(ctx, 2001, b.startFake)
	if err != nil {
		return err
	}
	genuine, err := warmTurns(ctx, 51, b.startReal)
	if err != nil {
		return err
	}
	compare("a turn over HTTP: create, prompt, wait, context", fake, genuine, 100)
	return nil
}

func warmTurns(ctx context.Context, n int, start starter) (time.Duration, error) {
	s, err := start(ctx)
	if err != nil {
		return 0, err
	}
	defer s.stop()
	return timed(n, func() error { return s.turn(ctx) })
}

// get lets the three servers take turns, so that a change in the machine's load meets all alike.
func (b bench) get(ctx context.Context) error {
	var servers []server
	var paths []string
	var body []byte // the real host's answer, which the bare handler repeats
	for _, start := range []starter{b.startFake, b.startReal} {
		s, err := start(ctx)
		if err != nil {
			return err
		}
		defer s.stop()
		id, err := s.create(ctx)
		if err != nil {
			return err
		}
		if body, err = s.do(ctx, http.MethodGet, "/api/session/"+id, ""); err != nil {
			return err
		}
		servers, paths = append(servers, s), append(paths, "/api/session/"+id)
	}
	bare, err := startBare(ctx, body)
	if err != nil {
		return err
	}
	defer bare.stop()
	servers, paths = append(servers, bare), append(paths, paths[0])

	const rounds = 7
	rates := make([][]float64, len(servers))
	for range rounds {
		for i, s := range servers {
			rate, err := s.rate(ctx, paths[i], 2*time.Second)
			if err != nil {
				return err
			}
			rates[i] = append(rates[i], rate)
		}
	}
	fake, genuine, ceiling := median(rates[0]), median(rates[1]), median(rates[2])
	row(fmt.Sprintf("`GET` a session, %d connections, journal on", connections), fmt.Sprintf("%.0f/s", fake), fmt.Sprintf("%.0f/s", genuine),
		fmt.Sprintf("%.0f%% of a bare handler's %.0f/s", 100*fake/ceiling, ceiling), verdict(fake >= 0.7*ceiling, "70%"))
	return nil
}

// rate returns the answers per second.
func (c client) rate(ctx context.Context, path string, span time.Duration) (float64, error) {
	var answers atomic.Int64
	var group errgroup.Group
	began := time.Now()
	for range connections {
		group.Go(func() error {
			for time.Since(began) < span {
				if _, err := c.do(ctx, http.MethodGet, path, ""); err != nil {
					return err
				}
				answers.Add(1)
			}
			return nil
		})
	}
	err := group.Wait()
	return float64(answers.Load()) / time.Since(began).Seconds(), err
}

func inProcess(ctx context.Context) error {
	for _, transport := range []struct {
		name    string
		options []fakehost.Option
	}{{"on loopback", nil}, {"in memory", []fakehost.Option{fakehost.InMemory()}}} {
		took, err := timed(501, func() error {
			return withHost(func(c client) error { return c.turn(ctx) }, transport.options...)
		})
		if err != nil {
			return err
		}
		row("`New`, one turn and `Close`, in process, "+transport.name, short(took), "", "", "")
	}
	return nil
}

func withHost(work func(client) error, options ...fakehost.Option) error {
	host, err := fakehost.New(options...)
	if err != nil {
		return err
	}
	defer host.Close()
	return work(client{url: host.URL(), http: host.Client()})
}
