package repo

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/updrift/updrift/repo/internal/fetch"
	"github.com/updrift/updrift/repo/internal/signature"
)

// maxKeyFile is the limit on a file of keys or certificates, and on a signature.
const maxKeyFile = 4 << 20

// loader is what the fetches of one run share, with the user's files read once.
type loader struct {
	Sources
	cache    *metadataCache
	progress *fetch.Progress

	logins       []fetch.Login
	certificates map[string]*tls.Certificate // by the names of their files
	certificate  *tls.Certificate            // the one of them that lasts longest
	authorities  []byte
	gpgKeys      [][]byte
}

func newLoader(sources Sources) (*loader, error) {
	s := &loader{Sources: sources, cache: newCache(sources.CacheDir, sources.CacheBytes), progress: fetch.NewProgress(sources.Progress)}
	return s, errors.Join(sources.check(), s.readLogins(), s.readCertificates(), s.readAuthorities(), s.readGPGKeys())
}

func (s *loader) readLogins() error {
	if s.Credentials == "" {
		return nil
	}
	file, err := os.Open(s.Credentials)
	if err != nil {
		return fmt.Errorf("--credentials: %w", err)
	}
	defer func() { _ = file.Close() }()
	s.logins, err = fetch.ReadLogins(s.Credentials, file)
	return err
}

// readCertificates reads a certificate, or those of a directory such as /etc/pki/entitlement.
func (s *loader) readCertificates() error {
	if s.ClientCert == "" {
		return nil
	}
	files := []string{s.ClientCert}
	if children, err := os.ReadDir(s.ClientCert); err == nil {
		files = nil
		for _, child := range children {
			if name := child.Name(); strings.HasSuffix(name, ".pem") && directory(s.ClientCert).has(entitlementKey(name)) {
				files = append(files, filepath.Join(s.ClientCert, name))
			}
		}
		if len(files) == 0 {
			return fmt.Errorf("--client-cert %s: it holds no NAME.pem with a NAME-key.pem", s.ClientCert)
		}
	}
	s.certificates = map[string]*tls.Certificate{}
	for _, file := range files {
		key := s.ClientKey
		if _, err := os.Stat(entitlementKey(file)); key == "" && err == nil {
			key = entitlementKey(file)
		}
		pair, err := readKeyPair(os.Open, file, key)
		if err != nil {
			return fmt.Errorf("--client-cert %s: %w", file, err)
		}
		if s.certificates[filepath.Base(file)] = pair; s.certificate == nil || pair.Leaf.NotAfter.After(s.certificate.Leaf.NotAfter) {
			s.certificate = pair
		}
	}
	return nil
}

// entitlementKey returns where subscription-manager keeps a certificate's key.
func entitlementKey(certificate string) string {
	return strings.TrimSuffix(certificate, ".pem") + "-key.pem"
}

func (s *loader) readAuthorities() (err error) {
	if s.CACert == "" {
		return nil
	}
	if s.authorities, err = readKeyFile(os.Open, s.CACert); err != nil {
		return fmt.Errorf("--ca-cert: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(s.authorities) {
		return fmt.Errorf("--ca-cert %s: it holds no PEM certificate", s.CACert)
	}
	return nil
}

func (s *loader) readGPGKeys() error {
	for _, path := range s.GPGKeys {
		key, err := readKeyFile(os.Open, path)
		if err == nil {
			err = new(signature.Keyring).Add(key)
		}
		if err != nil {
			return fmt.Errorf("--gpg-key %s: %w", path, err)
		}
		s.gpgKeys = append(s.gpgKeys, key)
	}
	return nil
}

// client returns a client that reaches d as its host would. Its credentials are
// bound to the servers that d itself names, so no listed mirror gets them.
func (s *loader) client(d Definition, given bool) (*fetch.Client, error) {
	a := d.Access
	o := fetch.Options{
		Secrets: a.secrets.lines(), Root: a.Root, Offline: s.noNetwork() != "", NoVerify: a.SSLNoVerify, Logins: slices.Clone(s.logins),
		Timeout: cmp.Or(max(s.Timeout, 0), a.Timeout), Retries: a.Retries, Progress: s.progress,
	}
	for _, u := range d.urls() {
		address, err := u.parse()
		if err != nil {
			continue // reported if no other address works
		}
		server := fetch.ServerOf(address)
		o.CertificateFor = append(o.CertificateFor, server)
		if user := cmp.Or(address.User, userinfo(a.Username, a.Password)); user != nil {
			o.Logins = append(o.Logins, fetch.Login{Server: server, User: user})
		}
	}
	if given {
		o.Certificate = s.certificate
	}
	if err := cmp.Or(s.setProxy(&o, a), s.setTLS(&o, a)); err != nil {
		return nil, err
	}
	return fetch.NewClient(o), nil
}

func userinfo(name string, password Secret) *url.Userinfo {
	if name == "" {
		return nil
	}
	return url.UserPassword(name, password.reveal())
}

func (s *loader) setProxy(o *fetch.Options, a Access) error {
	if !s.Proxy.IsZero() {
		a = Access{Proxy: s.Proxy}
	}
	if o.NoProxy = a.Proxy == NewURL("_none_"); o.NoProxy || a.Proxy.IsZero() {
		return nil
	}
	proxy, err := url.Parse(a.Proxy.text.reveal())
	if err != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return fmt.Errorf("proxy %s is not an http, https or socks5 URL", a.Proxy)
	}
	proxy.User = cmp.Or(userinfo(a.ProxyUsername, a.ProxyPassword), proxy.User)
	o.Proxy = proxy
	return nil
}

// setTLS takes the host's certificates from its directory, and the user's where
// the capture lacks them. A host's path is never opened on this machine.
func (s *loader) setTLS(o *fetch.Options, a Access) error {
	if a.SSLClientCert != "" {
		own, err := a.certificate()
		if err != nil && !errors.Is(err, fs.ErrNotExist) && s.certificate == nil {
			return fmt.Errorf("sslclientcert %s: %w; give another with --client-cert", a.SSLClientCert, err)
		}
		o.Certificate = cmp.Or(own, s.certificates[filepath.Base(a.SSLClientCert)], s.certificate)
	}
	var own []byte
	if a.SSLCACert != "" {
		own, _ = readKeyFile(a.open, a.SSLCACert) // without it the server is refused, with advice
	}
	o.Authorities = s.trusting(own)
	return nil
}

// trusting returns the system's authorities with the user's and some more, or nil for the system's alone.
func (s *loader) trusting(more []byte) *x509.CertPool {
	if more == nil && s.authorities == nil {
		return nil
	}
	system, _ := x509.SystemCertPool()
	pool := cmp.Or(system, x509.NewCertPool())
	pool.AppendCertsFromPEM(more)
	pool.AppendCertsFromPEM(s.authorities)
	return pool
}

func (a Access) open(path string) (*os.File, error) { return fetch.OpenInRoot(a.Root, path) }

func (a Access) certificate() (*tls.Certificate, error) {
	return readKeyPair(a.open, a.SSLClientCert, a.SSLClientKey)
}

func readKeyPair(open func(string) (*os.File, error), certPath, keyPath string) (*tls.Certificate, error) {
	cert, err := readKeyFile(open, certPath)
	if err != nil {
		return nil, err
	}
	key, err := readKeyFile(open, cmp.Or(keyPath, certPath))
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return nil, err
	}
	return &pair, nil
}

func readKeyFile(open func(string) (*os.File, error), path string) ([]byte, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxKeyFile+1))
	if len(data) > maxKeyFile {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, maxKeyFile>>20)
	}
	return data, err
}

// hasKey reports whether the host's client key is in its directory.
func (a Access) hasKey() bool {
	if a.SSLClientCert == "" {
		return false
	}
	file, err := a.open(cmp.Or(a.SSLClientKey, a.SSLClientCert))
	return err == nil && file.Close() == nil
}
