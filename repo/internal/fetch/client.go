// Package fetch reads files from http, https and file addresses, with failover
// among mirrors. It sends a credential only to the server that it was given
// for, and none of its errors holds one.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	defaultTimeout = 30 * time.Second // yum's
	defaultRetries = 3
	maxRetries     = 10
	maxRedirects   = 10
)

// Login is a user and password for one server.
type Login struct {
	Server Server
	User   *url.Userinfo
}

// Options configure a Client. The zero value asks anonymously, through the
// environment's proxy.
type Options struct {
	Root    string // where file addresses are looked for before this machine's own root
	Offline bool   // refuse every address but file

	Proxy   *url.URL // nil: the environment's
	NoProxy bool

	Secrets []string // for Hide, to keep out of errors

	Logins []Login // for servers and proxies; the first that fits is used

	Certificate    *tls.Certificate
	CertificateFor []Server
	Authorities    *x509.CertPool // nil: the system's
	NoVerify       bool

	Timeout  time.Duration // how long a reply may stall
	Retries  int           // further rounds over the mirrors
	Progress *Progress
}

// Client fetches the files of one repository. It is safe for concurrent use.
type Client struct {
	options               Options
	anonymous, identified *transport
	sleep                 func(context.Context, time.Duration)
}

// NewClient returns a client with these options.
func NewClient(o Options) *Client {
	o.Timeout = cmp.Or(max(o.Timeout, 0), defaultTimeout)
	o.Retries = min(cmp.Or(max(o.Retries, 0), defaultRetries), maxRetries)
	c := &Client{options: o, sleep: sleep}
	c.anonymous = newTransport(c.proxyFor, o, nil)
	if o.Certificate != nil {
		c.identified = newTransport(c.proxyFor, o, o.Certificate)
	}
	return c
}

// Anonymous returns a transport with the client's proxy and authorities, that adds no credential.
func (c *Client) Anonymous() http.RoundTripper { return c.anonymous }

// RoundTrip adds the credentials that fit one request. It runs anew for each
// redirect, so that none follows a redirect to another server.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Del("Referer") // would carry the previous address's token
	server := ServerOf(r.URL)
	if user := c.loginFor(server); user != nil {
		password, _ := user.Password()
		r.SetBasicAuth(user.Username(), password)
	}
	if c.identified != nil && slices.ContainsFunc(c.options.CertificateFor, func(s Server) bool { return s.covers(server) }) {
		return c.identified.RoundTrip(r)
	}
	return c.anonymous.RoundTrip(r)
}

func (c *Client) loginFor(server Server) *url.Userinfo {
	for _, login := range c.options.Logins {
		if login.Server.covers(server) {
			return login.User
		}
	}
	return nil
}

func (c *Client) proxyFor(r *http.Request) (*url.URL, error) {
	if c.options.NoProxy {
		return nil, nil
	}
	proxy := c.options.Proxy
	if proxy == nil {
		var err error
		if proxy, err = http.ProxyFromEnvironment(r); proxy == nil {
			return nil, err
		}
	}
	chosen := *proxy
	chosen.User = cmp.Or(c.loginFor(ServerOf(proxy)), proxy.User)
	return &chosen, nil
}

// open starts to read one address, and returns its length, or -1.
func (c *Client) open(ctx context.Context, address *url.URL, r Request) (io.ReadCloser, int64, error) {
	if address.Scheme == "file" {
		return c.openFile(address.Path)
	}
	if c.options.Offline {
		return nil, 0, ErrOffline
	}
	method := http.MethodGet
	if r.head {
		method = http.MethodHead
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), nil)
	if err != nil {
		return nil, 0, errors.New("not a valid URL")
	}
	request.Header.Set("User-Agent", "updrift")
	if r.Fresh {
		request.Header.Set("Cache-Control", "no-cache")
		request.Header.Set("Pragma", "no-cache")
	}
	response, err := (&http.Client{Transport: c, CheckRedirect: limitRedirects}).Do(request)
	if err != nil {
		return nil, 0, connectionError(err)
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, 0, statusError(response)
	}
	return response.Body, response.ContentLength, nil
}

func limitRedirects(next *http.Request, via []*http.Request) error {
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("%w more than %d times", errRedirected, maxRedirects)
	case next.URL.Scheme != "http" && next.URL.Scheme != "https":
		return fmt.Errorf("%w to an address that is not http or https", errRedirected)
	}
	return nil
}

func (c *Client) openFile(path string) (io.ReadCloser, int64, error) {
	file, err := OpenInRoot(c.options.Root, path)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = openRegular(os.Stat, os.Open, path)
	}
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err // the caller names the address
	}
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// OpenInRoot opens a regular file by its path on a host whose files are under
// root. Neither the path nor a link leads outside. A root that is empty, or is
// not a directory, holds nothing.
func OpenInRoot(root, path string) (*os.File, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	return openRegular(dir.Stat, dir.Open, "./"+strings.TrimLeft(path, "/"))
}

// openRegular looks before it opens, because opening a named pipe would block.
func openRegular(stat func(string) (fs.FileInfo, error), open func(string) (*os.File, error), path string) (*os.File, error) {
	info, err := stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	return open(path)
}
