// Package subject makes the reference integration a subject: it answers the subject protocol on a
// pair of streams, by the same path as any other integration.
package subject

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/hostconform/hostconform/steps/protocol"
	"github.com/hostconform/hostconform/wording"
)

// part is one half of the integration: the profiles that it answers for, and how it adds its
// tools, hooks and listeners to a scenario before the event stream opens.
type part struct {
	profiles []string
	mount    func(*scenario) error
}

func parts() []part {
	return []part{joinPart(), observerPart()}
}

// Serve answers the requests on in until it ends or ctx does. overrides lie beneath those of each
// scenario, and may be nil.
func Serve(ctx context.Context, in io.Reader, out io.Writer, overrides wording.Overrides) error {
	s := &server{out: json.NewEncoder(out), overrides: overrides}
	s.out.SetEscapeHTML(false)
	defer s.closeScenario()

	// A read cannot be cancelled, so it has its own goroutine, which ends with in.
	lines, scanner := make(chan []byte), bufio.NewScanner(in)
	scanner.Buffer(nil, protocol.MaxLine+1)
	go func() {
		defer close(lines)
		for scanner.Scan() && ctx.Err() == nil {
			select {
			case lines <- bytes.Clone(scanner.Bytes()):
			case <-ctx.Done():
			}
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return nil
		case line, ok := <-lines:
			if !ok {
				return scanner.Err()
			}
			s.handle(ctx, line)
		}
	}
}

type server struct {
	overrides wording.Overrides
	// scenario belongs to the goroutine that reads requests.
	scenario *scenario

	mu  sync.Mutex
	out *json.Encoder
}

// handle answers one line. Whatever may block is answered later, from another goroutine.
func (s *server) handle(ctx context.Context, line []byte) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	var request protocol.Request
	err := decode(line, &request)
	reply := func(result any, err error) { s.reply(request.ID, result, err) }
	if err == nil {
		err = s.dispatch(ctx, request, reply)
	}
	if err != nil {
		reply(nil, err)
	}
}

// dispatch either returns an error or sees to it that reply is called once.
func (s *server) dispatch(ctx context.Context, request protocol.Request, reply replyFunc) (err error) {
	switch request.Method {
	case protocol.MethodHello:
		hello := protocol.HelloResult{Protocol: protocol.Version, Name: "reference", Clock: true}
		for _, part := range parts() {
			hello.Profiles = append(hello.Profiles, part.profiles...)
		}
		reply(hello, nil)
		return nil
	case protocol.MethodStart:
		s.closeScenario()
		s.scenario, err = open(ctx, request.Params, s.overrides)
	case protocol.MethodStop:
		s.closeScenario()
	case protocol.MethodCall, protocol.MethodHook, protocol.MethodSync, protocol.MethodAdvance:
		if s.scenario == nil {
			return &protocol.Error{Code: protocol.CodeInvalid, Message: "no scenario is open: send start first"}
		}
		return s.scenario.dispatch(request, reply)
	default:
		return unsupported("method", request.Method)
	}
	if err == nil {
		reply(struct{}{}, nil)
	}
	return err
}

func (s *server) closeScenario() {
	if s.scenario != nil {
		s.scenario.close()
		s.scenario = nil
	}
}

type replyFunc func(result any, err error)

func (s *server) reply(id int64, result any, err error) {
	response := protocol.Response{ID: id}
	if err == nil {
		response.Result, err = json.Marshal(result)
	}
	if err != nil && !errors.As(err, &response.Error) {
		response.Error = &protocol.Error{Code: protocol.CodeFailed, Message: err.Error()}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.out.Encode(response) // a runner that has stopped reading closes our input too
}

// decode reads params or arguments. Absent ones leave v as it is.
func decode(data []byte, v any) error {
	if len(data) == 0 {
		return nil
	}
	if err := json.Unmarshal(data, v); err != nil {
		return &protocol.Error{Code: protocol.CodeInvalid, Message: err.Error()}
	}
	return nil
}

func unsupported(kind, name string) error {
	return &protocol.Error{Code: protocol.CodeUnsupported, Message: fmt.Sprintf("no %s %q", kind, name)}
}

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }
