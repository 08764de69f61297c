package cause

import (
	"regexp"
	"strings"
)

var kernelImage = regexp.MustCompile(`^kernel(-(debug|rt|rt-debug|uek|ml|lt|plus|64k|PAE|azure))?(-core)?$`)

// IsKernel reports whether a name is that of a kernel itself, of any flavour.
func IsKernel(name string) bool {
	return strings.HasPrefix(name, "kernel") && kernelImage.MatchString(name)
}
