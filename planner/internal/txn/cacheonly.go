package txn

import "github.com/updrift/updrift/inventory/pkgconf"

// CacheOnlyGap is that of a command which is told not to refresh its metadata.
func CacheOnlyGap() pkgconf.Gap {
	return pkgconf.Gap{
		Subject: "--cacheonly",
		Message: "with --cacheonly the command works from the metadata that the host has cached, which may be older than the repositories",
		Advice:  "Leave the option out.",
	}
}
