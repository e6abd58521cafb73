package certs

import (
	"encoding/json"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type secret struct {
	metav1.ObjectMeta `json:"metadata"`
	Data              secretData `json:"data"`
}

// secretData encodes what is absent as null, which a merge patch removes.
type secretData struct {
	Certificate     []byte `json:"tls.crt"`
	Key             []byte `json:"tls.key"`
	NextCertificate []byte `json:"next.crt"`
	NextKey         []byte `json:"next.key"`
	Authorities     []byte `json:"ca.crt"`
}

func (d secretData) stored() stored {
	return stored{pair{d.Certificate, d.Key}, pair{d.NextCertificate, d.NextKey}, d.Authorities}
}

func (s stored) patch() any {
	return map[string]secretData{"data": {s.current.certificate, s.current.key, s.next.certificate, s.next.key, s.authorities}}
}

// configuration is a webhook configuration of either kind.
type configuration struct {
	metav1.ObjectMeta `json:"metadata"`
	Webhooks          []webhook `json:"webhooks"`
}

// webhook keeps every field, because a merge patch replaces the whole list.
type webhook struct {
	ClientConfig struct {
		CABundle []byte         `json:"caBundle"`
		Rest     jsontext.Value `json:",embed"`
	} `json:"clientConfig"`
	Rest jsontext.Value `json:",embed"`
}

func (c *configuration) bundles() (bundles [][]byte) {
	for _, entry := range c.Webhooks {
		bundles = append(bundles, entry.ClientConfig.CABundle)
	}
	return bundles
}

func (c *configuration) patch(authorities []byte) (json.RawMessage, error) {
	entries := make([]webhook, len(c.Webhooks))
	for i, entry := range c.Webhooks {
		entry.ClientConfig.CABundle = authorities
		entries[i] = entry
	}
	return jsonv2.Marshal(map[string][]webhook{"webhooks": entries})
}
