package control

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hostconform/hostconform/fakehost/front"
	"github.com/hostconform/hostconform/fakehost/script"
)

func (a *api) addFault(_ *http.Request, fault script.Fault) (any, error) {
	handle, err := a.host.AddFault(fault)
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	id := a.newID()
	a.faults[id] = handle
	return object{"id": id}, nil
}

// fault finds a fault by the id in the path. A removed fault keeps its id, and so its count.
func (a *api) fault(r *http.Request) (*front.Handle, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	handle := a.faults[r.PathValue("id")]
	if handle == nil {
		return nil, fmt.Errorf("%w: fault %q", errNotFound, r.PathValue("id"))
	}
	return handle, nil
}

// countFault answers once the fault has fired as often as the query's count says.
func (a *api) countFault(ctx context.Context, r *http.Request) (any, error) {
	handle, err := a.fault(r)
	if err != nil {
		return nil, err
	}
	query, err := queryOf(r, "count", "timeout")
	if err != nil {
		return nil, err
	}
	count, err := number(query, "count")
	if err != nil {
		return nil, err
	}
	err = handle.Wait(ctx, count)
	return object{"count": handle.Count()}, err
}

func (a *api) removeFault(r *http.Request) (any, error) {
	handle, err := a.fault(r)
	if err == nil {
		handle.Remove()
	}
	return nil, err
}
