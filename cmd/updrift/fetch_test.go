package main

import (
	"crypto/tls"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

// TestFailingMirror plans a cluster that is clean, through a mirror that spoils the
// product's primary metadata. No fault may pass for a clean plan.
func TestFailingMirror(t *testing.T) {
	var asked atomic.Int32
	for name, c := range map[string]struct {
		serve   func(w http.ResponseWriter, r *http.Request, body []byte)
		options string
		want    status
		says    string
	}{
		"503, then success": {want: statusOK, says: "CLEAN", serve: func(w http.ResponseWriter, _ *http.Request, body []byte) {
			if asked.Add(1) == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			_, _ = w.Write(body)
		}},
		"dead first mirror": {options: "baseurl=DEAD\n  LIVE", want: statusOK, says: "CLEAN"},
		"dead only mirror":  {options: "baseurl=DEAD", want: statusError, says: productRepo},
		"dead and skipped":  {options: "baseurl=DEAD\nskip_if_unavailable=1", want: statusUnknown, says: productRepo},
		"no signature":      {options: "repo_gpgcheck=1", want: statusError, says: "repo_gpgcheck"},
		"cut off": {want: statusError, says: "cut off", serve: func(w http.ResponseWriter, _ *http.Request, body []byte) {
			w.Header().Set("Content-Length", "1000000")
			_, _ = w.Write(body[:len(body)/2])
		}},
		"wrong checksum": {want: statusError, says: "checksum", serve: func(w http.ResponseWriter, _ *http.Request, body []byte) {
			_, _ = w.Write(append(body[:len(body)-1], body[len(body)-1]+1))
		}},
		"stalled": {options: "timeout=0.2", want: statusError, says: "stall", serve: func(_ http.ResponseWriter, r *http.Request, _ []byte) {
			<-r.Context().Done()
		}},
		"wants a certificate": {options: "baseurl=TLS\nsslverify=0", want: statusError, says: "--client-cert"},
	} {
		t.Run(name, func(t *testing.T) {
			enterExample(t, "locked-upgrade")
			files := http.FileServer(http.Dir("repos/" + productRepo))
			live := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if c.serve == nil || !strings.Contains(r.URL.Path, "primary") {
					files.ServeHTTP(w, r)
					return
				}
				c.serve(w, r, must(os.ReadFile("repos/"+productRepo+r.URL.Path)))
			}))
			defer live.Close()
			dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
			defer dead.Close()
			strict := httptest.NewUnstartedServer(files)
			strict.TLS, strict.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
			strict.StartTLS()
			defer strict.Close()

			// The other repositories come from a healthy mirror.
			options := strings.NewReplacer("LIVE", live.URL, "DEAD", dead.URL, "TLS", strict.URL).Replace("baseurl=LIVE\nretries=1\n" + c.options)
			for _, file := range glob(t, "hosts/*/etc/yum.repos.d/*.repo") {
				writeFile(t, file, strings.Replace(string(must(os.ReadFile(file))), "baseurl=https://mirror.example.com/"+productRepo+"/", options, 1))
			}
			serveMirror(t, "", unwrapped)
			got := expect(t, c.want, "plan -i inventory.ini --hosts hosts --no-fixes --repo old=repos/rhel-7-server-ose-3.9-rpms")
			if !strings.Contains(got, c.says) || strings.Contains(got, "CLEAN") != (c.want == statusOK) {
				t.Errorf("want %q, and CLEAN only with status 0:\n%s", c.says, got)
			}
		})
	}
}
