package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	firstWait   = 200 * time.Millisecond
	longestWait = 2 * time.Second
	longestAsk  = 30 * time.Second // the most of a Retry-After that is honoured
	maxStalls   = 2                // per mirror and file, since each costs a whole time-out
	minProgress = 1024             // bytes per time-out; less is a stall
)

// Request names one file that any of several mirrors can give.
type Request struct {
	Mirrors []*url.URL // at least one, in order of preference
	Path    string     // below each mirror; empty for the address itself
	Limit   int64      // in bytes
	Fresh   bool       // ask caches on the way not to answer
	Label   string     // for a progress bar; empty for none

	head bool // ask for the headers alone

	// Use reads and checks the body. It is called once for each try that gets
	// a reply, and an error from it moves on to the next mirror.
	Use func(mirror *url.URL, body io.Reader) error
}

// Get tries each mirror in turn, then goes round again over those whose failure
// may pass. When none is left, the error is an *Error.
func (c *Client) Get(ctx context.Context, r Request) error {
	failures := make([]error, len(r.Mirrors))
	stalls := make([]int, len(r.Mirrors))
	givenUp := make([]bool, len(r.Mirrors))
	for round := 0; ; round++ {
		wait, again := min(firstWait<<round, longestWait), false
		for i, mirror := range r.Mirrors {
			if givenUp[i] {
				continue
			}
			err := c.try(ctx, r, mirror)
			if err == nil {
				return nil
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			failures[i] = fmt.Errorf("%s: %w", c.describe(mirror, r.Path), hidden{err, c.options.Secrets})
			if errors.Is(err, errStalled) {
				stalls[i]++
			}
			var passing transient
			givenUp[i] = !errors.As(err, &passing) || stalls[i] == maxStalls
			again = again || !givenUp[i]
			wait = max(wait, min(passing.wait, longestAsk))
		}
		if !again || round == c.options.Retries {
			return &Error{failures}
		}
		c.sleep(ctx, wait)
	}
}

// describe returns the address of a file, fit to print.
func (c *Client) describe(mirror *url.URL, file string) string {
	text := mirror.String()
	if plain, err := url.PathUnescape(text); err == nil && Hide(plain, c.options.Secrets) != plain {
		text = plain
	}
	base, query, hasQuery := strings.Cut(Redact(Hide(text, c.options.Secrets)), "?")
	if file != "" {
		base = strings.TrimSuffix(base, "/") + "/" + file
	}
	if hasQuery {
		base += "?" + query
	}
	return base
}

// Bytes returns a small file from one address, past any cache.
func (c *Client) Bytes(ctx context.Context, address *url.URL, limit int64) (data []byte, err error) {
	err = c.Get(ctx, Request{
		Mirrors: []*url.URL{address}, Limit: limit, Fresh: true,
		Use: func(_ *url.URL, body io.Reader) (err error) {
			data, err = io.ReadAll(body)
			return err
		},
	})
	return data, err
}

// Size returns the length of a file on the first mirror that has it, or -1 if
// that one does not tell. It reads none of the file.
func (c *Client) Size(ctx context.Context, mirrors []*url.URL, path string) (size int64, err error) {
	r := Request{Mirrors: mirrors, Path: path, Fresh: true, head: true, Use: func(_ *url.URL, reply io.Reader) error {
		size = reply.(*body).length
		return nil
	}}
	// An address that is signed for GET refuses HEAD.
	if err = c.Get(ctx, r); errors.Is(err, ErrDenied) || errors.Is(err, status(http.StatusMethodNotAllowed)) {
		r.head = false
		err = c.Get(ctx, r)
	}
	return size, err
}

func (c *Client) try(ctx context.Context, r Request, mirror *url.URL) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.options.Timeout, func() { cancel(errStalled) })
	defer watchdog.Stop()

	source, length, err := c.open(ctx, Below(mirror, r.Path), r)
	if err == nil {
		defer func() { _ = source.Close() }()
		advance, finish := c.options.Progress.start(r.Label, length)
		defer finish()
		err = r.Use(mirror, &body{source: source, length: length, limit: r.Limit, watchdog: watchdog, timeout: c.options.Timeout, advance: advance})
	}
	var passing transient
	if errors.As(err, &passing) && errors.Is(context.Cause(ctx), errStalled) {
		return transient{error: fmt.Errorf("%w for %s", errStalled, c.options.Timeout)}
	}
	return err
}

// body bounds a reply in size, and holds off the watchdog while data flows.
type body struct {
	source      io.Reader
	read, limit int64
	length      int64 // as announced, or -1
	watchdog    *time.Timer
	timeout     time.Duration
	advance     func(int)
}

func (b *body) Read(p []byte) (int, error) {
	n, err := b.source.Read(p)
	before := b.read
	b.read += int64(n)
	b.advance(n)
	if b.read/minProgress != before/minProgress {
		b.watchdog.Reset(b.timeout)
	}
	switch {
	case b.read > b.limit:
		return 0, fmt.Errorf("larger than the limit of %d bytes", b.limit)
	case err != nil && !errors.Is(err, io.EOF):
		return n, transient{error: fmt.Errorf("cut off after %d bytes: %w", b.read, err)}
	}
	return n, err
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
