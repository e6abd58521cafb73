package controller

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	// maxBody holds an update: two objects at the API server's limit, and the rest.
	maxBody = 7 << 20
	// maxDiscarded is how much more is read of a body that is refused.
	maxDiscarded = 64 << 20
	// bodyTimeout is the longest that the API server can be set to wait.
	bodyTimeout = 30 * time.Second
)

// readBody returns the status code to answer with, if it fails.
func readBody(w http.ResponseWriter, request *http.Request, into *bytes.Buffer) (int32, error) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // If the connection has gone, the read says so.
	size, err := into.ReadFrom(io.LimitReader(request.Body, maxBody+1))
	if size > maxBody {
		// A caller that is still sending would get a reset in place of the answer.
		_, _ = io.CopyN(io.Discard, request.Body, maxDiscarded)
		return http.StatusRequestEntityTooLarge, errors.New("the request body is over 7 MiB")
	}
	if err != nil {
		return http.StatusBadRequest, fmt.Errorf("the request body is truncated: %w", err)
	}
	return 0, nil
}
