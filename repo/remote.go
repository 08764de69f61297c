package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/repo/index"
	"github.com/updrift/updrift/repo/internal/fetch"
	"github.com/updrift/updrift/repo/internal/metadata"
	"github.com/updrift/updrift/repo/internal/mirrorlist"
	"github.com/updrift/updrift/repo/internal/signature"
)

const (
	repomdPath    = "repodata/repomd.xml"
	signaturePath = repomdPath + ".asc"

	maxMirrorList = 4 << 20
	maxMirrors    = 20 // taken from a list; Fedora's name hundreds
)

// remoteRepo is a repository behind URLs, fixed at one version of its repomd.xml.
type remoteRepo struct {
	*loader
	id      string
	client  *fetch.Client
	mirrors []*url.URL // the one that gave repomd.xml comes first

	variant string // the asker of its mirror list, if that decided the mirrors

	repomd    []byte
	signature []byte // nil unless it was checked
}

// connect fetches and checks repomd.xml. That is never taken from a cache: an
// old one would hide the very build that causes drift.
func (s *loader) connect(ctx context.Context, d Definition, given bool) (*remoteRepo, error) {
	client, err := s.client(d, given)
	if err != nil {
		return nil, err
	}
	r := &remoteRepo{loader: s, id: d.ID, client: client}
	list, err := r.findMirrors(ctx, d)
	if err != nil {
		return nil, err
	}
	var keys *signature.Keyring
	if d.Access.RepoGPGCheck {
		if keys, err = s.keyring(ctx, client, d.Access); err != nil {
			return nil, err
		}
	}
	return r, r.fetchRepomd(ctx, list, keys)
}

// findMirrors puts the base URLs before the listed mirrors, as yum does. Also as
// in yum, they make up for a mirror list that fails, and under dnf for a metalink too.
func (r *remoteRepo) findMirrors(ctx context.Context, d Definition) (list mirrorlist.List, err error) {
	for _, u := range d.BaseURLs {
		if address, invalid := u.parse(); invalid != nil {
			err = invalid
		} else {
			r.mirrors = append(r.mirrors, address)
		}
	}
	if source := d.mirrorSource(); !source.IsZero() {
		if list, err = r.addListed(ctx, source, d.Access.Variables); err != nil && !d.Metalink.IsZero() && !d.Access.MetalinkOptional {
			return list, err
		}
	}
	if len(r.mirrors) == 0 {
		return list, cmp.Or(err, fmt.Errorf("%s lists no http or https mirror", d.mirrorSource()))
	}
	return list, nil
}

func (r *remoteRepo) addListed(ctx context.Context, source URL, variables map[string]Secret) (mirrorlist.List, error) {
	data, err := fetchSmall(ctx, r.client, source, maxMirrorList)
	if err != nil {
		return mirrorlist.List{}, err
	}
	list, err := mirrorlist.Parse(data)
	if err != nil {
		return list, fmt.Errorf("%s: %w", source, err)
	}
	for _, text := range list.URLs {
		if strings.Contains(text, "$") {
			r.variant = source.asker.reveal()
		}
		address, err := fetch.Parse(mirrorlist.Expand(text, func(name string) (string, bool) {
			value, ok := variables[name]
			return value.reveal(), ok
		}))
		// A server does not get to name files on this machine.
		if err == nil && (address.Scheme != "file" || source.isFile()) && len(r.mirrors) < maxMirrors {
			r.mirrors = append(r.mirrors, address)
		}
	}
	return list, nil
}

func fetchSmall(ctx context.Context, client *fetch.Client, u URL, limit int64) ([]byte, error) {
	address, err := u.parse()
	if err != nil {
		return nil, err
	}
	return client.Bytes(ctx, address, limit)
}

func (r *remoteRepo) fetchRepomd(ctx context.Context, list mirrorlist.List, keys *signature.Keyring) error {
	var chosen *url.URL
	err := r.client.Get(ctx, fetch.Request{
		Mirrors: r.mirrors, Path: repomdPath, Limit: metadata.MaxRepomd, Fresh: true,
		Use: func(mirror *url.URL, body io.Reader) (err error) {
			chosen = mirror
			if r.repomd, err = io.ReadAll(body); err != nil {
				return err
			}
			if _, err := metadata.ParseRepomd(r.repomd); err != nil {
				return err
			}
			if err := list.Check(r.repomd); err != nil || keys == nil {
				return err
			}
			if r.signature, err = r.client.Bytes(ctx, fetch.Below(mirror, signaturePath), maxKeyFile); err != nil {
				return fmt.Errorf("repo_gpgcheck is on, and its signature cannot be had: %w", err)
			}
			return keys.Verify(r.repomd, r.signature)
		},
	})
	if i := slices.Index(r.mirrors, chosen); err == nil {
		r.mirrors = slices.Concat(r.mirrors[i:i+1], r.mirrors[:i], r.mirrors[i+1:])
	}
	return err
}

// open returns a listed file, checked, from the cache or else from a mirror.
func (r *remoteRepo) open(ctx context.Context, f metadata.File) (io.ReadCloser, error) {
	if _, err := f.Checksum.New(); err != nil {
		return nil, err
	}
	key := "download " + f.Checksum.Type + " " + f.Checksum.Hex
	if r.cache != nil {
		if kept := r.cache.dir.OpenFile(key, f.Verify); kept != nil {
			return kept, nil
		}
	}
	scratch, err := os.CreateTemp("", "updrift-")
	if err != nil {
		// Not wrapped, or a missing directory would pass for a file that the mirrors lack.
		return nil, errors.New("no room for a download: " + err.Error())
	}
	_ = os.Remove(scratch.Name()) // it lasts until it is closed, however the run ends
	if err := r.download(ctx, f, scratch); err != nil {
		_ = scratch.Close()
		return nil, err
	}
	if r.cache != nil {
		r.cache.dir.StoreFile(key, scratch)
	}
	_, err = scratch.Seek(0, io.SeekStart)
	return scratch, err
}

func (r *remoteRepo) download(ctx context.Context, f metadata.File, to *os.File) error {
	return r.client.Get(ctx, fetch.Request{
		Mirrors: r.mirrors, Path: f.Href, Limit: metadata.MaxSize, Label: fmt.Sprintf("%+q", r.id+"/"+f.Type),
		Use: func(_ *url.URL, body io.Reader) error {
			if err := to.Truncate(0); err != nil {
				return err
			}
			return f.Verify(io.TeeReader(body, io.NewOffsetWriter(to, 0)))
		},
	})
}

// load reads the primary metadata. The rest is fetched later, if at all, under ctx.
func (s *loader) load(ctx context.Context, d Definition, given bool) (*index.Repository, error) {
	r, err := s.connect(ctx, d, given)
	if err != nil {
		return nil, err
	}
	formsOf := asListed(func(f metadata.File) (io.ReadCloser, error) {
		content, err := r.open(ctx, f)
		isPrimary := f.Type == metadata.Primary || f.Type == metadata.PrimaryDB
		if err != nil && !isPrimary && d.SkipIfUnavailable && ctx.Err() == nil {
			return nil, fs.ErrNotExist // the answer becomes unknown, as for the rest of such a repository
		}
		return content, err
	})
	return source{r.repomd, formsOf, r.fileSize}.read(d.ID, s.cache)
}

func (r *remoteRepo) fileSize(ctx context.Context, f index.PackageFile) (int64, error) {
	if f.Path == "" {
		return 0, fmt.Errorf("the metadata gives it no location: %w", fs.ErrNotExist)
	}
	mirrors := r.mirrors
	// A server does not get to name files on this machine.
	if base, err := fetch.Parse(f.Base); err == nil && (base.Scheme != "file" || mirrors[0].Scheme == "file") {
		mirrors = []*url.URL{base}
	}
	return r.client.Size(ctx, mirrors, f.Path)
}

var variableUse = regexp.MustCompile(`\$\{?\w+\}?`)

// unsetVariable returns a variable that is left in one of d's addresses, or "".
func (d Definition) unsetVariable() string {
	for _, u := range d.urls() {
		// What is shown has no password, and names the secret variables that do have a value.
		for _, use := range variableUse.FindAllString(u.String(), -1) {
			if strings.Contains(u.text.reveal(), use) {
				return use
			}
		}
	}
	return ""
}

// advise adds to a failure what the user can do about its cause, if anything.
func advise(err error, d Definition) error {
	switch unset := d.unsetVariable(); {
	case err != nil && unset != "":
		return fmt.Errorf("%w; the capture has no value for %s, so put that into the host's etc/yum/vars or etc/dnf/vars", err, unset)
	case errors.Is(err, fetch.ErrUntrusted):
		return fmt.Errorf("%w; name its authority with --ca-cert", err)
	case errors.Is(err, fetch.ErrHandshake), errors.Is(err, fetch.ErrBadCertificate):
		return fmt.Errorf("%w; if the hosts do read it, give a copy of one's cached metadata with --repo", err)
	case errors.Is(err, fetch.ErrDenied) && d.Access.SSLClientCert != "":
		return fmt.Errorf("%w; captures hold no keys, so give a valid %s with --client-cert and --client-key", err, d.Access.SSLClientCert)
	case errors.Is(err, fetch.ErrDenied):
		return fmt.Errorf("%w; give a password with --credentials, or a certificate with --client-cert", err)
	case errors.Is(err, errNoKey):
		return fmt.Errorf("%w; give one with --gpg-key", err)
	}
	return err
}
