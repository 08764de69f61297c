package txn

// CacheOnlyGap is that of a command which is told not to refresh its metadata.
func CacheOnlyGap() Gap {
	return Gap{Subject: "--cacheonly", Message: "with --cacheonly the command works from the metadata that the host has cached, " +
		"which may be older than the repositories; leave the option out"}
}
