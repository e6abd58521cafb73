package served

import (
	"context"
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

const requestTimeout = 30 * time.Second

// objectStore is where single objects are read and written, as JSON: the API
// server, or in a dry run the shadow in front of it.
type objectStore interface {
	get(ctx context.Context, resource Resource, key Key) ([]byte, error)
	create(ctx context.Context, resource Resource, namespace string, body []byte) ([]byte, error)
	patch(ctx context.Context, resource Resource, key Key, body []byte, subresource ...string) ([]byte, error)
	delete(ctx context.Context, resource Resource, key Key, uid types.UID) error
	// present returns a listed or watched object as readers should see it.
	present(resource Resource, raw []byte) []byte
}

type server struct {
	rest         *rest.RESTClient
	fieldManager string
}

func (s *server) get(ctx context.Context, resource Resource, key Key) ([]byte, error) {
	return send(ctx, at(s.rest.Get(), resource, key.Namespace).Name(key.Name))
}

func (s *server) create(ctx context.Context, resource Resource, namespace string, body []byte) ([]byte, error) {
	request := at(s.rest.Post(), resource, namespace).SetHeader("Content-Type", "application/json")
	return send(ctx, request.Param("fieldManager", s.fieldManager).Body(body))
}

func (s *server) patch(ctx context.Context, resource Resource, key Key, body []byte, subresource ...string) ([]byte, error) {
	request := at(s.rest.Patch(types.MergePatchType), resource, key.Namespace).Name(key.Name).SubResource(subresource...)
	return send(ctx, request.Param("fieldManager", s.fieldManager).Body(body))
}

func (s *server) delete(ctx context.Context, resource Resource, key Key, uid types.UID) error {
	body, err := json.Marshal(metav1.DeleteOptions{
		Preconditions: &metav1.Preconditions{UID: &uid},
		// Some kinds, such as Job, would otherwise orphan what they own.
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
	if err != nil {
		return err
	}
	request := at(s.rest.Delete(), resource, key.Namespace).Name(key.Name).SetHeader("Content-Type", "application/json")
	_, err = send(ctx, request.Body(body))
	return err
}

func (*server) present(_ Resource, raw []byte) []byte { return raw }

func at(request *rest.Request, resource Resource, namespace string) *rest.Request {
	prefix := "/apis"
	if resource.Group == "" {
		prefix = "/api"
	}
	return request.AbsPath(prefix, resource.Group, resource.Version).
		NamespaceIfScoped(namespace, resource.Namespaced && namespace != "").
		Resource(resource.Plural)
}

func send(ctx context.Context, request *rest.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	return result.Raw()
}
