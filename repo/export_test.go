package repo

// Programs reach the cache through Sources. Its own tests take a shorter way.
type Cache = metadataCache

var (
	NewCache   = newCache
	OpenCached = openDir
)
