package index

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"syscall"

	"github.com/cavaliergopher/rpm"

	"github.com/updrift/updrift/repo/internal/flat"
)

// AddRPM indexes the header of an .rpm file of some size, as createrepo would,
// and returns the header's checksum.
func AddRPM(b *flat.Builder, lists *flat.FileLists, blob []byte, location string, size int64) (string, error) {
	h, tags, err := readHeader(blob)
	if err != nil {
		return "", err
	}
	if h.Size = size; h.SourceRPM == "" { // that is how rpm tells a source package
		h.NEVRA.Arch = "src"
	}
	pkgID := fmt.Sprintf("%x", sha256.Sum256(blob))
	lists.Begin(pkgID)
	modes, flags := tags.GetTag(tagFileModes).Int64Slice(), tags.GetTag(tagFileFlags).Int64Slice()
	for i, path := range h.Files {
		kind := flat.Regular
		if i < len(modes) && modes[i]&syscall.S_IFMT == syscall.S_IFDIR {
			kind = flat.Directory
		} else if i < len(flags) && flags[i]&rpm.FileFlagGhost != 0 {
			kind = flat.Ghost
		}
		lists.Add([]byte(path), kind)
	}
	h.Files = slices.DeleteFunc(h.Files, func(path string) bool { return !InPrimary(path) })
	addHeader(b, h, pkgID, location)
	return pkgID, nil
}
