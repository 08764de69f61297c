//go:build !linux

package flat

// allocate makes an array that is about to be filled.
func allocate[T any](length, capacity int) []T { return make([]T, length, capacity) }
