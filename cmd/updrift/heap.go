package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectLess trades memory for time, unless GOGC is set. The heap may reach 40 MB,
// which most runs never do, before it is first collected.
func collectLess() {
	if os.Getenv("GOGC") == "" {
		pace(1000)
	}
}

// pace sets the room for garbage anew after each collection. A small heap may
// triple, and a fleet's may grow by 400 MB or by half, whichever is more.
func pace(percent int) {
	const room = 400 << 20
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		pace(int(min(200, max(50, 100*room/max(1, live[0].Value.Uint64())))))
	}, struct{}{})
}
