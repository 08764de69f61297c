package fetch

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestTLSThatCurlAccepts(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		commonName string
		otherName  net.IP
		stranger   bool
		server     *tls.Config
		want       error
	}{
		"only a Common Name":       {commonName: "127.0.0.1"},
		"another Common Name":      {commonName: "other.test", want: ErrBadCertificate},
		"an unknown authority":     {commonName: "127.0.0.1", stranger: true, want: ErrUntrusted},
		"overruled by other names": {commonName: "127.0.0.1", otherName: net.IPv6loopback, want: ErrBadCertificate},
		"RSA key exchange":         {commonName: "127.0.0.1", server: &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_256_CBC_SHA}}},
		"TLS 1.0":                  {commonName: "127.0.0.1", server: &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10}, want: ErrHandshake},
	} {
		template := &x509.Certificate{Subject: pkix.Name{CommonName: c.commonName}, NotAfter: time.Now().Add(time.Hour)}
		if c.otherName != nil {
			template.IPAddresses = []net.IP{c.otherName}
		}
		der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		if server.TLS = c.server; c.server == nil {
			server.TLS = new(tls.Config)
		}
		server.TLS.Certificates = []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.StartTLS()
		authorities := x509.NewCertPool()
		if !c.stranger {
			authorities.AddCert(certificate)
		}
		address, _ := Parse(server.URL)
		_, err = NewClient(Options{Authorities: authorities, NoProxy: true}).Bytes(t.Context(), address, 10)
		if server.Close(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
