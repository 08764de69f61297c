package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T, h http.HandlerFunc) *url.URL {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	u, _ := Parse(server.URL)
	return u
}

func TestRetriesBackOffAndHonourTheServer(t *testing.T) {
	var asked atomic.Int32
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if n := asked.Add(1); n == 2 {
			w.Header().Set("Retry-After", "7")
		} else if n == 3 {
			w.Header().Set("Retry-After", "3600")
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	c := NewClient(Options{Retries: 4})
	var waits []time.Duration
	c.sleep = func(_ context.Context, d time.Duration) { waits = append(waits, d) }
	_, err := c.Bytes(t.Context(), address, 10)
	if want := []time.Duration{firstWait, 7 * time.Second, longestAsk, 8 * firstWait}; !slices.Equal(waits, want) {
		t.Errorf("waited %v", waits)
	}
	if err == nil || !strings.HasSuffix(err.Error(), "HTTP 503 Service Unavailable") || asked.Load() != 5 {
		t.Errorf("%v after %d requests", err, asked.Load())
	}
}

func TestFinalFailuresAreNotRetried(t *testing.T) {
	for want, reply := range map[string]http.HandlerFunc{
		"HTTP 404":        http.NotFound,
		"HTTP 403":        func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"limit of 10":     func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 11)) },
		"not http or htt": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "file:///nowhere", http.StatusFound) },
		"more than 10":    func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/?token=s3cret", http.StatusFound) },
	} {
		c := NewClient(Options{})
		c.sleep = func(context.Context, time.Duration) { t.Errorf("%s was retried", want) }
		_, err := c.Bytes(t.Context(), serve(t, reply), 10)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAbsentOnlyIfEveryMirrorSaysSo(t *testing.T) {
	if !errors.Is(&Error{[]error{status(404), fs.ErrNotExist}}, fs.ErrNotExist) || errors.Is(&Error{[]error{status(404), status(503)}}, fs.ErrNotExist) {
		t.Error("wrong answer")
	}
}

func TestLabelledGzipIsLeftAlone(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		_, _ = io.WriteString(w, "as stored")
	})
	if got, err := NewClient(Options{}).Bytes(t.Context(), address, 100); string(got) != "as stored" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOpenInRootStaysInside(t *testing.T) {
	dir := t.TempDir()
	root := filepath.Join(dir, "host")
	if err := errors.Join(os.Mkdir(root, 0o755), os.WriteFile(dir+"/outside", nil, 0o644), os.Symlink("../outside", root+"/link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/../outside", "/link", dir + "/outside", "/"} {
		if _, err := OpenInRoot(root, path); err == nil {
			t.Errorf("%s was opened", path)
		}
	}
}

func TestProgress(t *testing.T) {
	if NewProgress(&bytes.Buffer{}) != nil || NewProgress(nil) != nil {
		t.Error("bars would be drawn off a terminal")
	}
	p := &Progress{terminal: io.Discard}
	for range 2 {
		advance, finishKnown := p.start("known length", 10)
		_, finishUnknown := p.start("unknown length", -1)
		advance(10)
		finishKnown()
		finishUnknown()
	}
	if p.running != 0 {
		t.Error("the terminal is still held")
	}
}
