package controller

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxBody holds an update: two objects at the API server's limit, and the rest.
	maxBody = 7 << 20
	// maxDiscarded is how much more is read of a body that is refused.
	maxDiscarded = 64 << 20
	// bodyTimeout is twice as long as the chart has the API server wait.
	bodyTimeout = 10 * time.Second
	// smallBody is more than nearly every write has.
	smallBody = 64 << 10
	// largeBodies is how many bytes all larger ones may hold at once.
	largeBodies = maxBody + 1<<20
)

var (
	errTooLarge = errors.New("the request body is over 7 MiB")
	errBusy     = errors.New("too many large requests are under way; try again")
)

// bodyReader has large bodies take turns, so that callers who stall in them
// neither fill the memory nor delay the small ones.
type bodyReader struct{ room *semaphore.Weighted }

func newBodyReader() bodyReader { return bodyReader{semaphore.NewWeighted(largeBodies)} }

// read fills into. Call release, also after an error, when done with the body.
func (b bodyReader) read(w http.ResponseWriter, request *http.Request, into *bytes.Buffer) (release func(), err error) {
	release = func() {}
	deadline := time.Now().Add(bodyTimeout)
	_ = http.NewResponseController(w).SetReadDeadline(deadline) // If the connection has gone, the read says so.
	size := request.ContentLength
	if size < 0 || size > maxBody {
		size = maxBody
	}
	if size > smallBody {
		ctx, cancel := context.WithDeadline(request.Context(), deadline)
		defer cancel()
		if b.room.Acquire(ctx, size) != nil {
			return release, errBusy
		}
		release = func() { b.room.Release(size) }
	}
	into.Grow(int(size) + 2*bytes.MinRead)
	if _, err := into.ReadFrom(io.LimitReader(request.Body, maxBody+1)); err != nil {
		return release, fmt.Errorf("the request body is truncated: %w", err)
	}
	if into.Len() > maxBody {
		// A caller that is still sending would get a reset in place of the answer.
		_, _ = io.CopyN(io.Discard, request.Body, maxDiscarded)
		return release, errTooLarge
	}
	return release, nil
}

func statusOf(err error) int32 {
	switch {
	case errors.Is(err, errTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errBusy):
		return http.StatusTooManyRequests
	}
	return http.StatusBadRequest
}
