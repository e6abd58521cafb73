package probe

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	timeout         = 5 * time.Second
	maxAnswerBytes  = 64 << 10
	maxVersionBytes = 256
)

// client asks one workload cluster for its version. It has a transport and no
// http.Client, which would follow a redirect and take the credentials along.
type client struct {
	url       string
	transport http.RoundTripper
}

// badAnswer is a reply that holds no version.
type badAnswer string

func (b badAnswer) Error() string { return string(b) }

func (c *client) version(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url, nil)
	if err != nil {
		return "", err
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", badAnswer(fmt.Sprintf("the cluster answered /version with status %d", response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return "", err
	}
	var info struct {
		GitVersion string `json:"gitVersion"`
	}
	if json.Unmarshal(body, &info) != nil || info.GitVersion == "" || len(info.GitVersion) > maxVersionBytes {
		return "", badAnswer("the cluster's answer to /version has no usable gitVersion")
	}
	return info.GitVersion, nil
}

// describe leaves out the ports and times in a network error, which would
// otherwise rewrite the VMC's condition after every probe.
func describe(err error) string {
	var network net.Error
	switch {
	case errors.As(err, new(badAnswer)):
		return err.Error()
	case errors.As(err, new(*net.DNSError)):
		return "the cluster's host name does not resolve"
	case errors.As(err, &network) && network.Timeout():
		return "the cluster did not answer within " + timeout.String()
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "the cluster's certificate does not verify against the kubeconfig"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the cluster refused the connection"
	default:
		return "the connection to the cluster failed; the operator's log has the cause"
	}
}
