package served

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
)

const (
	pageSize    = 500
	pageTimeout = 90 * time.Second

	acceptMetadata     = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
	acceptMetadataList = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

// item carries a decoded object through client-go's reflector and indexer.
type item struct {
	object metav1.Object
	err    error
}

func (i *item) GetObjectMeta() metav1.Object   { return i.object }
func (*item) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }

// DeepCopyObject copies nothing, because an item is never changed.
func (i *item) DeepCopyObject() runtime.Object { return i }

// collection is the selected objects of one resource, in one namespace or all.
type collection struct {
	api       *API
	resource  Resource
	namespace string
	selection Selection
	decode    func(raw []byte) *item
}

func (c collection) request(options metav1.ListOptions, metadataType string) *rest.Request {
	if c.selection.Labels != nil {
		options.LabelSelector = c.selection.Labels.String()
	}
	options.FieldSelector = c.selection.fieldSelector()
	request := at(c.api.server.rest.Get(), c.resource, c.namespace).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	if c.selection.MetadataOnly {
		request.SetHeader("Accept", metadataType)
	}
	return request
}

func (c collection) read(raw []byte) *item {
	return c.decode(c.api.objects.present(c.resource, raw))
}

// list reads the whole collection at the newest resourceVersion, a page at a time.
func (c collection) list(ctx context.Context) (items []*item, resourceVersion string, err error) {
	options := metav1.ListOptions{Limit: pageSize}
	for {
		page, listMeta, err := c.page(ctx, options)
		if err != nil {
			return nil, "", err
		}
		items = append(items, page...)
		if listMeta.Continue == "" {
			return items, listMeta.ResourceVersion, nil
		}
		options.Continue = listMeta.Continue
	}
}

func (c collection) page(ctx context.Context, options metav1.ListOptions) ([]*item, metav1.ListMeta, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	body, err := c.request(options, acceptMetadataList).Stream(ctx)
	if err != nil {
		return nil, metav1.ListMeta{}, err
	}
	defer body.Close()

	var page struct {
		Metadata metav1.ListMeta `json:"metadata"`
		Items    []*item         `json:"items"`
	}
	// Each object is trimmed as it arrives, so a page is never held as text.
	eachItem := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *item) error {
		raw, err := decoder.ReadValue()
		if err == nil {
			*into = *c.read(raw)
		}
		return err
	})
	if err := json.UnmarshalRead(body, &page, trustedJSON, json.WithUnmarshalers(eachItem)); err != nil {
		return nil, metav1.ListMeta{}, fmt.Errorf("reading the list of %s: %w", c.resource, err)
	}
	return page.Items, page.Metadata, nil
}

func (c collection) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	body, err := c.request(options, acceptMetadata).Stream(ctx)
	if err != nil {
		return nil, err
	}
	events := &eventDecoder{collection: c, body: body, decoder: jsontext.NewDecoder(body, trustedJSON)}
	return watch.NewStreamWatcher(events, apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "WatchDecoding")), nil
}

type eventDecoder struct {
	collection collection
	body       io.Closer
	decoder    *jsontext.Decoder
	// event is reused, to keep its buffer.
	event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	if err := json.UnmarshalDecode(d.decoder, &d.event); err != nil {
		// However the stream broke, the reflector resumes after the last whole event.
		return "", nil, io.EOF
	}
	switch d.event.Type {
	case watch.Error:
		status := new(metav1.Status)
		return watch.Error, status, json.Unmarshal(d.event.Object, status)
	case watch.Bookmark:
		bookmark, err := decode[*Meta](d.event.Object)
		return watch.Bookmark, &item{object: bookmark}, err
	default:
		return d.event.Type, d.collection.read(d.event.Object), nil
	}
}

func (d *eventDecoder) Close() { _ = d.body.Close() }
