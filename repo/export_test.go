package repo

import (
	"net/http"
	"time"
)

// Programs reach the cache through Sources. Its own tests take a shorter way.
type Cache = metadataCache

var (
	NewCache   = newCache
	OpenCached = openNamed
)

// RegistryThrough returns a Registry whose every request goes to a mock.
func RegistryThrough(mock http.RoundTripper, insecure ...string) *Registry {
	r, _ := newRegistry(&registryTransport{insecure: insecure, reach: func(string, bool) (http.RoundTripper, error) { return mock, nil }})
	return r
}

// InAMinute makes the cache take every file for settled.
func (c *metadataCache) InAMinute() *Cache {
	c.now = func() time.Time { return time.Now().Add(time.Minute) }
	return c
}
