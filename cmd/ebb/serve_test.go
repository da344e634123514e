package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSiteHandler(t *testing.T) {
	tablePath := filepath.Join(t.TempDir(), "real.ebb")
	if err := os.WriteFile(tablePath, []byte("real"), publicFileMode); err != nil {
		t.Fatal(err)
	}
	handler := newSiteHandler(fstest.MapFS{
		"index.html":   {Data: []byte("app")},
		"table.ebb":    {},
		"lib/ebb.wasm": {Data: []byte("code")},
		".git/config":  {},
		"plays":        {Data: []byte("Ebb play store\n")},
	}, tablePath)

	for url, expected := range map[string]struct {
		status            int
		body, contentType string
	}{
		"http://localhost:1/":            {http.StatusOK, "app", "text/html"},
		"http://127.0.0.1:1/table.ebb":   {http.StatusOK, "real", ""},
		"http://localhost/lib/ebb.wasm":  {http.StatusOK, "code", "application/wasm"},
		"http://localhost/lib/":          {status: http.StatusNotFound},
		"http://localhost/.git/config":   {status: http.StatusNotFound},
		"http://localhost/plays":         {status: http.StatusNotFound},
		"http://other.example/table.ebb": {status: http.StatusForbidden},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, url, nil))
		contentType := response.Header().Get("Content-Type")
		if response.Code != expected.status || !strings.HasPrefix(response.Body.String(), expected.body) || !strings.HasPrefix(contentType, expected.contentType) {
			t.Errorf("%s: status %d, body %q, content type %s; expected %+v", url, response.Code, response.Body, contentType, expected)
		}
	}
}
