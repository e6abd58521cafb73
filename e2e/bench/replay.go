package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

var resourceVersionField = regexp.MustCompile(`"resourceVersion":"\d+"`)

// script is an operator's recorded writes, Events included. Each inner slice holds one object's, in order.
type script [][]proxy.Request

type identity struct {
	Metadata struct {
		Name            string `json:"name"`
		ResourceVersion string `json:"resourceVersion"`
	} `json:"metadata"`
}

func scriptOf(t cluster.T, requests []proxy.Request) (recorded script) {
	position := map[[3]string]int{}
	for _, request := range requests {
		switch {
		case !request.Succeeded():
		case request.IsEvent() && request.Verb == "create":
			recorded = append(recorded, []proxy.Request{request})
		case request.IsWrite():
			if request.Name == "" {
				request.Name = createdName(t, request)
			}
			object := [3]string{request.Resource, request.Namespace, request.Name}
			if _, seen := position[object]; !seen {
				position[object], recorded = len(recorded), append(recorded, nil)
			}
			recorded[position[object]] = append(recorded[position[object]], request)
		}
	}
	return recorded
}

func createdName(t cluster.T, request proxy.Request) string {
	if request.ContentType == runtime.ContentTypeProtobuf {
		created, err := runtime.Decode(scheme.Codecs.UniversalDeserializer(), request.Body)
		require.NoError(t, err)
		return created.(metav1.Object).GetName()
	}
	var created identity
	require.NoError(t, json.Unmarshal(request.Body, &created))
	return created.Metadata.Name
}

func (s script) describe(writers int) string {
	return fmt.Sprintf("bare client, %d writes, %d at once", len(slices.Concat(s...)), writers)
}

// replay is the limit: a client that knows every write beforehand, and reads and decides nothing.
func (s script) replay(t cluster.T, config *rest.Config, writers int) effort {
	client, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	accounts := findAccounts(t)
	before, began := accounts.read(t), time.Now()
	cluster.Parallel(t, len(s), writers, func(t cluster.T, i int) {
		var last identity
		for n, write := range s[i] {
			body := write.Body
			if n > 0 {
				body = resourceVersionField.ReplaceAll(body, []byte(`"resourceVersion":"`+last.Metadata.ResourceVersion+`"`))
			}
			request, err := http.NewRequestWithContext(t.Context(), write.Method, strings.TrimSuffix(config.Host, "/")+write.URI, bytes.NewReader(body))
			require.NoError(t, err)
			request.Header.Set("Content-Type", write.ContentType)
			if write.IsEvent() {
				request.Header.Set("Accept", write.ContentType)
			}
			response, err := client.Do(request)
			require.NoError(t, err)
			answer, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.Less(t, response.StatusCode, http.StatusMultipleChoices, "replaying %s: %s", write, answer)
			if n+1 < len(s[i]) {
				require.NoError(t, json.Unmarshal(answer, &last))
			}
		}
	})
	return effort{time.Since(began), accounts.read(t).since(before)}
}
