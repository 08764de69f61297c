package facts

import "testing"

func TestLooseOrder(t *testing.T) {
	ordered := []string{"1.12", "1.12.6", "1.13", "3.1*", "3.9.83", "3.10", "3.10.0-957.27.2", "3.10.0-1062", "3.10.148", "3.10*", "latest"}
	for i, a := range ordered {
		for j, b := range ordered {
			if Below(a, b) != (i < j) {
				t.Errorf("Below(%q, %q) = %t", a, b, i >= j)
			}
		}
	}
}
