package cli_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestRequestsAndRepliesFitGitHubsDescription(t *testing.T) {
	r := newRepo(t)
	r.files["operator.toml"] = baseConfig + "assignees = [\"maintainer\"]\n" + holdFlaky
	r.Files[workflowFile] = workflow
	delete(r.files, workflowFile)
	r.cycles("flaky")
	r.fail(`POST .*/issues$`, githubtest.Lost, 1)
	r.cycles("a")
	r.Comment(r.only("regression"), "maintainer", "/wanted no")
	r.cycles("a b", "", "")
	r.asPerson(0, "history", "--repo", githubtest.Repository)

	description, used := describe(t, r.Routes), map[string]bool{}
	for _, e := range r.Exchanges {
		if e.REST() {
			used[e.Request.Pattern] = true
			conforms(t, description, e)
		}
	}
	for _, route := range r.Routes {
		Equal(t, "tried "+route, used[route], true)
	}
}

var (
	reference = regexp.MustCompile(`"#/components/([\w-]+)/([\w.-]+)"`)
	wildcard  = regexp.MustCompile(`\{(\w+)\}`)
)

func split(route string) (method, path string) {
	method, path, _ = strings.Cut(strings.ReplaceAll(route, "...", ""), " ")
	return method, path
}

// describe loads the given routes of GitHub's description. The whole takes minutes under the race detector.
func describe(t *testing.T, routes []string) *openapi3.T {
	type section = map[string]json.RawMessage
	var whole struct {
		Paths      map[string]section
		Components map[string]section
	}
	Must(t, json.Unmarshal([]byte(Read(t, Peer(t, "openapi/api.github.com.json"))), &whole))
	paths, components := map[string]section{}, map[string]section{}
	var keep func(from, to map[string]section, group, name string)
	keep = func(from, to map[string]section, group, name string) {
		if to[group] == nil {
			to[group] = section{}
		}
		if to[group][name] == nil {
			to[group][name] = from[group][name]
			for _, ref := range reference.FindAllStringSubmatch(string(from[group][name]), -1) {
				keep(whole.Components, components, ref[1], ref[2])
			}
		}
	}
	for _, route := range routes {
		method, path := split(route)
		keep(whole.Paths, paths, path, strings.ToLower(method))
	}
	data, err := json.Marshal(map[string]any{"openapi": "3.0.3", "paths": paths, "components": components})
	Must(t, err)
	description, err := openapi3.NewLoader().LoadFromData(data)
	Must(t, err)
	return description
}

func conforms(t *testing.T, description *openapi3.T, e githubtest.Exchange) {
	method, path := split(e.Request.Pattern)
	item := description.Paths.Value(path)
	operation := item.GetOperation(method)
	request, err := http.NewRequest(method, e.Request.URL.String(), bytes.NewReader(e.Body))
	Must(t, err)
	request.Header = e.Request.Header
	values := map[string]string{}
	for _, name := range wildcard.FindAllStringSubmatch(path, -1) {
		values[name[1]] = e.Request.PathValue(name[1])
	}
	if err := openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
		Request: request, PathParams: values, Route: &routers.Route{Spec: description, PathItem: item, Operation: operation},
	}); err != nil {
		t.Errorf("%s %s: %v", method, request.URL, err)
	}
	for name := range e.Request.URL.Query() {
		Equal(t, path+" takes "+name, operation.Parameters.GetByInAndName("query", name) != nil, true)
	}

	response := operation.Responses.Status(e.Status)
	if response == nil {
		t.Fatalf("%s %s never answers %d", method, path, e.Status)
	}
	if media := response.Value.Content.Get("application/json"); media != nil && e.Status < 300 {
		var reply any
		Must(t, json.Unmarshal(e.Reply, &reply))
		if !fits(media.Schema.Value, reply) {
			t.Errorf("%s %s: GitHub would not answer %s", method, path, e.Reply)
		}
	}
}

// fits reports whether each key of a value is described, and valid. The fake
// leaves out the keys that the operator does not read, so none is required.
func fits(schema *openapi3.Schema, value any) bool {
	for _, choice := range slices.Concat(schema.OneOf, schema.AnyOf, schema.AllOf) {
		if fits(choice.Value, value) {
			return true
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if property := schema.Properties[key]; property == nil || !fits(property.Value, item) {
				return false
			}
		}
		return true
	case []any:
		for _, item := range value {
			if schema.Items == nil || !fits(schema.Items.Value, item) {
				return false
			}
		}
		return true
	}
	return schema.VisitJSON(value) == nil
}
