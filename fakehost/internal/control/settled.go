package control

import (
	"context"
	"net/http"
)

// Ending is how a session's last run ended. The host's package exports it, and documents the fields.
type Ending struct {
	Outcome   string `json:"outcome,omitempty"`
	Error     string `json:"error,omitempty"`
	MessageID string `json:"messageID,omitempty"`
}

func (a *api) awaitSettled(ctx context.Context, r *http.Request) (any, error) {
	return a.host.AwaitSettled(ctx, r.PathValue("id"))
}

func (a *api) awaitAllSettled(ctx context.Context, _ *http.Request) (any, error) {
	return nil, a.host.AwaitAllSettled(ctx)
}
