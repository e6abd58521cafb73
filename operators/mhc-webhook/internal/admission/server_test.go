package admission

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/valyala/fasthttp"
	certutil "k8s.io/client-go/util/cert"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
)

var certificate = sync.OnceValues(func() (*tls.Certificate, error) {
	text, key, err := certutil.GenerateSelfSignedCertKey("localhost", nil, nil)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(text, key)
	return &pair, err
})

// listen returns a server, and a function that tells it to stop.
func listen(t *testing.T) (*Server, func()) {
	faulty := maps.Clone(handler)
	faulty["/panic"] = func(*fasthttp.RequestCtx) { panic("on purpose") }
	server, err := Listen("127.0.0.1:0", faulty, certificate, logr.Discard())
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- server.Start(ctx) }()
	t.Cleanup(func() { server.Drain(0) })
	return server, func() { cancel(); require.NoError(t, <-stopped) }
}

type connection struct {
	*tls.Conn
	answers *bufio.Reader
}

func dial(t *testing.T, server *Server) connection {
	conn, err := tls.Dial("tcp", server.listener.Addr().String(), &tls.Config{InsecureSkipVerify: true})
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
	server, _ := listen(t)
	path, review := pathOf(validate, mhc.V1Beta2), string(createOf(t, mhc.V1Beta2))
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
		"a panic":           {post("/panic", review), "^500 .*its log has the cause"},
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
	server, stop := listen(t)
	request := post(pathOf(mutate, mhc.V1Beta2), string(createOf(t, mhc.V1Beta2)))
	kept := dial(t, server)
	kept.send(t, request)
	_, closing := kept.answer(t)
	require.False(t, closing)

	stop()
	for _, c := range []connection{kept, dial(t, server)} {
		c.send(t, request)
		text, closing := c.answer(t)
		assert.Regexp(t, admitted, text)
		assert.True(t, closing)
	}
}
