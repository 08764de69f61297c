package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectLess trades memory for time, unless GOGC is set. The heap may reach 40 MB,
// which most runs never do, before it is first collected, and then triple each time.
func collectLess() {
	const first, later = 1000, 200
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(first)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, later)
	}
}
