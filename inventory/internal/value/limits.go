package value

import "fmt"

// MaxDepth is how deeply lists and mappings, or groups, may nest.
const MaxDepth = 100

// MaxDigits is the longest number. Python has the same limit, since conversion is quadratic.
const MaxDigits = 4300

// ErrTooDeep is the refusal past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
