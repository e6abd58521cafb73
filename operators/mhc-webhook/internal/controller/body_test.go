package controller

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

func listen(t *testing.T, webhooks *Webhooks) *httptest.Server {
	server := httptest.NewTLSServer(webhooks.Mux(prometheus.NewRegistry()))
	t.Cleanup(server.Close)
	return server
}

type connection struct {
	*tls.Conn
	answers *bufio.Reader
}

func dial(t *testing.T, server *httptest.Server) connection {
	conn, err := tls.Dial("tcp", server.Listener.Addr().String(), &tls.Config{InsecureSkipVerify: true})
	require.NoError(t, err)
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _ = conn.Close() })
	return connection{conn, bufio.NewReader(conn)}
}

func (c connection) send(t *testing.T, text string) {
	_, err := io.WriteString(c, text)
	require.NoError(t, err)
}

// answer returns the status code and the body in one line, and whether the server will close.
func (c connection) answer(t *testing.T) (text string, closing bool) {
	response, err := http.ReadResponse(c.answers, nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return fmt.Sprintf("%d %s", response.StatusCode, body), response.Close
}

func post(path, body string) string {
	return fmt.Sprintf("POST %s?timeout=5s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s", path, len(body), body)
}

const admitted = `^200 .*"allowed":true`

func TestNoRequestDisturbsTheNext(t *testing.T) {
	server := listen(t, newWebhooks())
	path, review := pathOf(validate, api.V1Beta2), string(createOf(t, api.V1Beta2))
	padded := func(size int) string { return strings.Repeat(" ", size-len(review)) + review }
	chunked := func(body string) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n \r\n%x\r\n%s\r\n0\r\n\r\n", path, len(body), body)
	}
	for name, row := range map[string]struct{ request, want string }{
		"7 MiB":             {post(path, padded(7<<20)), admitted},
		"a byte more":       {post(path, padded(7<<20+1)), "^413 .*over 7 MiB"},
		"far more":          {post(path, padded(20<<20)), "^413 .*over 7 MiB"},
		"chunked":           {chunked(padded(20000)), admitted},
		"chunked, too long": {chunked(padded(8 << 20)), "^413 .*over 7 MiB"},
		"empty":             {post(path, ""), "^400 .*is empty"},
		"no length":         {"POST " + path + " HTTP/1.1\r\nHost: x\r\n\r\n", "^400 .*is empty"},
		"half a review":     {post(path, review[:200]), "^400 .*truncated"},
		"deeply nested":     {post(path, `{"x":`+strings.Repeat("[", 1<<20)), "^400 .*not an AdmissionReview"},
		"another path":      {post("/convert", review), "^404 "},
		"GET":               {"GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n", "^405 "},
	} {
		t.Run(name, func(t *testing.T) {
			c := dial(t, server)
			c.send(t, row.request)
			text, closing := c.answer(t)
			assert.Regexp(t, row.want, text)
			if closing {
				c = dial(t, server)
			}
			c.send(t, post(path, review))
			text, _ = c.answer(t)
			assert.Regexp(t, admitted, text)
		})
	}

	for _, size := range []int{1000, 100000} {
		c, request := dial(t, server), post(path, padded(size))
		c.send(t, request[:len(request)-100])
		require.NoError(t, c.CloseWrite())
		text, _ := c.answer(t)
		assert.Regexp(t, "^400 .*truncated", text)
	}
}

func TestAStoppingServerAnswersAndSendsItsCallersAway(t *testing.T) {
	webhooks := newWebhooks()
	server := listen(t, webhooks)
	request := post(pathOf(mutate, api.V1Beta2), string(createOf(t, api.V1Beta2)))
	kept := dial(t, server)
	kept.send(t, request)
	_, closing := kept.answer(t)
	require.False(t, closing)

	webhooks.draining.Store(true)
	for _, c := range []connection{kept, dial(t, server)} {
		c.send(t, request)
		text, closing := c.answer(t)
		assert.Regexp(t, admitted, text)
		assert.True(t, closing)
	}
}

func TestAnOrdinaryWriteNeedsNoRoomAmongTheLargeBodies(t *testing.T) {
	webhooks := newWebhooks()
	c := dial(t, listen(t, webhooks))
	require.True(t, webhooks.bodies.room.TryAcquire(largeBodies))
	c.send(t, post(pathOf(mutate, api.V1Beta2), string(createOf(t, api.V1Beta2))))
	text, _ := c.answer(t)
	assert.Regexp(t, admitted, text)
}
