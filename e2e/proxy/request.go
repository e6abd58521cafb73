package proxy

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// Request is one API call that an operator made.
type Request struct {
	// Verb is as RBAC names it. Resource is a plural, and empty for discovery.
	Verb, Resource, Subresource, Namespace, Name string

	Method, URI, ContentType string
	Body                     []byte
	// Status is the API server's answer, or 0 if the request never got one.
	Status int
	At     time.Time
}

var requestInfos = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}

func describe(incoming *http.Request, body []byte) Request {
	// On a malformed path the factory still returns what it understood.
	info, _ := requestInfos.NewRequestInfo(incoming)
	return Request{
		Verb: info.Verb, Resource: info.Resource, Subresource: info.Subresource, Namespace: info.Namespace, Name: info.Name,
		Method: incoming.Method, URI: incoming.RequestURI, ContentType: incoming.Header.Get("Content-Type"), Body: body, At: time.Now(),
	}
}

// IsWrite reports whether the request would change an object, Events and Leases aside.
func (r Request) IsWrite() bool {
	return slices.Contains([]string{"create", "update", "patch", "delete", "deletecollection"}, r.Verb) &&
		!r.IsEvent() && !r.IsLease() && !strings.HasSuffix(r.Resource, "reviews")
}

// IsEvent reports whether the request is about an Event.
func (r Request) IsEvent() bool { return r.Resource == "events" }

// IsLease reports whether the request is about a Lease.
func (r Request) IsLease() bool { return r.Resource == "leases" }

// Succeeded reports whether the API server carried the request out.
func (r Request) Succeeded() bool { return r.Status/100 == 2 }

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s: %d", r.Verb, path.Join(r.Resource, r.Subresource), path.Join(r.Namespace, r.Name), r.Status)
}
