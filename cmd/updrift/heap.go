package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 40 MB, not 4, before it is first
// collected. Most runs end before that. GOGC, if set, is left in charge.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		runtime.AddCleanup(new([64]byte), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(1000))
	}
}
