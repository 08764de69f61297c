package repo_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/updrift/updrift/repo"
)

func wantsLogin(w http.ResponseWriter, r *http.Request, _ int) bool {
	if user, password, _ := r.BasicAuth(); user == "me" && password == "s3cret" {
		return false
	}
	w.WriteHeader(http.StatusUnauthorized)
	return true
}

func withLogin(address, password string) string {
	return strings.Replace(address, "://", "://me:"+password+"@", 1)
}

func TestBasicAuthentication(t *testing.T) {
	address := startMirror(t, published("app"), wantsLogin).URL
	var none repo.Sources
	d := enabledAt("base", address)
	mentions(t, outcome(t, none, d), "error:", "HTTP 401", "--credentials")
	mentions(t, outcome(t, none, enabledAt("base", withLogin(address, "s3cret-wrong"))), "error:", "HTTP 401")
	mentions(t, outcome(t, none, enabledAt("base", withLogin(address, "s3cret%zz"))), "error:", "not a valid URL")
	mentions(t, outcome(t, none, enabledAt("base", withLogin(address, "s3cret"))), "has app.")
	d.Access.Username = "me" // as collect leaves it
	mentions(t, outcome(t, repo.Sources{Credentials: textFile(t, withLogin(address, "s3cret"))}, d), "has app.")
	d.Access.Password = repo.NewSecret("s3cret")
	mentions(t, outcome(t, none, d), "has app.")
}

func TestProxy(t *testing.T) {
	origin := startMirror(t, published("direct"), nil)
	proxy := startMirror(t, published("proxied"), func(w http.ResponseWriter, r *http.Request, _ int) bool {
		if r.Header.Get("Proxy-Authorization") == "Basic "+base64.StdEncoding.EncodeToString([]byte("me:s3cret")) {
			return false
		}
		w.WriteHeader(http.StatusProxyAuthRequired)
		return true
	})
	d := enabledAt("base", origin.URL)
	d.Access.Proxy = repo.NewURL(proxy.URL)
	mentions(t, outcome(t, repo.Sources{}, d), "error:", "HTTP 407", "--credentials")
	mentions(t, outcome(t, repo.Sources{Credentials: textFile(t, withLogin(proxy.URL, "s3cret"))}, d), "has proxied.")
	d.Access.ProxyUsername, d.Access.ProxyPassword = "me", repo.NewSecret("s3cret")
	mentions(t, outcome(t, repo.Sources{}, d), "has proxied.")
	mentions(t, outcome(t, repo.Sources{Proxy: repo.NewURL("_none_")}, d), "has direct.")
	mentions(t, outcome(t, repo.Sources{Proxy: repo.NewURL("me:s3cret@127.0.0.1")}, d), "error:", "proxy 127.0.0.1 is not")

	tunnelled := enabledAt("base", tlsMirror(t, published("app"), tls.NoClientCert, nil).URL)
	mentions(t, outcome(t, repo.Sources{Proxy: repo.NewURL(withLogin(proxy.URL, "s3cret-wrong"))}, tunnelled), "error:", "--credentials")
}

func tlsMirror(t *testing.T, files fstest.MapFS, auth tls.ClientAuthType, misbehave misbehaviour) *testMirror {
	m := unstartedMirror(t, files, misbehave)
	m.TLS = &tls.Config{ClientAuth: auth}
	m.Config.ErrorLog = log.New(io.Discard, "", 0)
	m.StartTLS()
	return m
}

// entitledHost returns the Access of a host whose directory has a client
// certificate, its key and the authority of server.
func entitledHost(t *testing.T, server *testMirror) repo.Access {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	file := func(kind string, der []byte) *fstest.MapFile {
		return &fstest.MapFile{Data: pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})}
	}
	root := saveTo(t, t.TempDir(), fstest.MapFS{
		"pki/1.pem": file("CERTIFICATE", cert), "pki/1-key.pem": file("PRIVATE KEY", key), "pki/ca.pem": file("CERTIFICATE", server.Certificate().Raw),
	})
	return repo.Access{Root: root, SSLClientCert: "/pki/1.pem", SSLClientKey: "/pki/1-key.pem", SSLCACert: "/pki/ca.pem", Retries: 1}
}

func TestClientCertificates(t *testing.T) {
	cdn := tlsMirror(t, published("app"), tls.RequireAnyClientCert, nil)
	entitled := enabledAt("base", cdn.URL)
	entitled.Access = entitledHost(t, cdn)
	captured, pki := entitled, entitled.Access.Root+"/pki/"
	captured.Access.Root = t.TempDir()
	user := repo.Sources{CACert: pki + "ca.pem", ClientCert: pki + "1.pem", ClientKey: pki + "1-key.pem"}

	mentions(t, outcome(t, repo.Sources{}, entitled), "has app.")
	mentions(t, outcome(t, repo.Sources{}, captured, entitled), "has app.")
	mentions(t, outcome(t, repo.Sources{}, captured), "error:", "not trusted", "--ca-cert")
	mentions(t, outcome(t, repo.Sources{CACert: user.CACert}, captured), "error:", "/pki/1.pem with --client-cert")
	mentions(t, outcome(t, user, captured), "has app.")
	mentions(t, outcome(t, repo.Sources{ClientCert: user.CACert}, captured), "error: --client-cert")
	mentions(t, outcome(t, repo.Sources{ClientCert: user.ClientCert, CACert: user.CACert}, captured), "has app.")
	mentions(t, outcome(t, repo.Sources{ClientCert: pki, CACert: user.CACert}, captured), "has app.")
	mentions(t, outcome(t, repo.Sources{ClientCert: t.TempDir()}, captured), "error:", "NAME-key.pem")
	mentions(t, outcome(t, repo.Sources{CACert: user.ClientKey}, captured), "error: --ca-cert")

	// The user's certificate goes only where the host would send one, or where the user points.
	mentions(t, outcome(t, user, enabledAt("base", cdn.URL)), "error:", "denied")
	user.Given = []repo.Given{{ID: "base", URL: repo.NewURL(cdn.URL)}}
	mentions(t, outcome(t, user, enabledAt("base")), "has app.")

	captured.Access.SSLClientCert, captured.Access.SSLClientKey, captured.Access.SSLNoVerify = user.ClientCert, user.ClientKey, true
	mentions(t, outcome(t, repo.Sources{}, captured), "error:", "denied") // a host's path is not this machine's
}

func TestCredentialsStayWithTheirServer(t *testing.T) {
	other := tlsMirror(t, published("app"), tls.RequestClientCert, nil)
	own := tlsMirror(t, fstest.MapFS{"list": {Data: []byte(other.URL)}}, tls.RequireAnyClientCert, func(w http.ResponseWriter, r *http.Request, nth int) bool {
		if refused := wantsLogin(w, r, nth); refused || r.URL.Path == "/list" {
			return refused
		}
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusFound)
		return true
	})
	redirected, listed := enabledAt("base", withLogin(own.URL, "s3cret")+"?token=s3cret"), enabledAt("base")
	redirected.Access, listed.Access = entitledHost(t, own), entitledHost(t, own)
	listed.MirrorList, listed.Access.Username, listed.Access.Password = repo.NewURL(own.URL+"/list?token=s3cret"), "me", repo.NewSecret("s3cret")
	for _, d := range []repo.Definition{redirected, listed} {
		mentions(t, outcome(t, repo.Sources{}, d), "has app.")
	}
	for _, r := range other.seen() {
		mentions(t, fmt.Sprint(r.URL, r.Header))
		if r.Header.Get("Authorization") != "" || len(r.TLS.PeerCertificates) > 0 {
			t.Errorf("%s came with credentials", r.URL)
		}
	}
}

func TestDefinitionsPrintNoCredentials(t *testing.T) {
	d := enabledAt("base", "https://me:s3cret@repo.test/?token=s3cret")
	d.Access = repo.Access{Password: repo.NewSecret("s3cret"), Proxy: repo.NewURL("http://me:s3cret@proxy.test")}
	encoded, _ := json.Marshal(d)
	mentions(t, string(encoded), "https://repo.test/?token=***")
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		mentions(t, fmt.Sprintf(verb, d), "base")
		mentions(t, fmt.Sprintf(verb, struct{ unexported repo.Definition }{d}), "base")
	}
}

func TestSecretVariableIsUsedAndNeverShown(t *testing.T) {
	m := startMirror(t, published("app"), func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/s3cret")
		return false
	})
	good, bad, dir := enabledAt("base", m.URL+"/s3cret"), enabledAt("base", m.URL+"/x/s3cret"), t.TempDir()
	for _, d := range []*repo.Definition{&good, &bad} {
		d.SetVariables(map[string]string{"authtoken": "s3cret", "user": "1"})
		mentions(t, fmt.Sprintf("%+v", *d), "/$authtoken")
	}
	takeSnapshot(t, dir, repo.Sources{}, good)
	mentions(t, treeOf(dir), m.URL+"/$authtoken")
	mentions(t, outcome(t, repo.Sources{Snapshot: dir}, good), "has app.")
	mentions(t, outcome(t, repo.Sources{}, bad), m.URL+"/x/$authtoken/repodata/repomd.xml: HTTP 404")
}
