package goal

import (
	"fmt"
	"testing"
)

func TestTheMostExactPinJudges(t *testing.T) {
	s := NewSet(
		Pin{Packages: []string{"app*"}, Except: []string{"app-utils"}, Version: "1"},
		Pin{Packages: []string{"app-c*"}, Version: "2"},
		Pin{Packages: []string{"app-cli"}, Version: "3"},
	)
	for name, want := range map[string]string{"app": "1", "app-core": "2", "app-cli": "3", "app-utils": "", "other": ""} {
		if pin, found := s.For(name); pin.Version != want || found != (want != "") {
			t.Errorf("%s: %+v", name, pin)
		}
	}
}

// The time of a look-up must not grow with the number of exact pins.
func BenchmarkFor(b *testing.B) {
	for _, n := range []int{10, 1000} {
		pins := make([]Pin, n)
		for i := range pins {
			pins[i] = Pin{Packages: []string{fmt.Sprint("package-", i)}}
		}
		s := NewSet(pins...)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				s.For("package-unpinned")
			}
		})
	}
}
