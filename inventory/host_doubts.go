package inventory

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/capture"
	"github.com/updrift/updrift/inventory/internal/conffile"
	"github.com/updrift/updrift/inventory/internal/hostfs"
	"github.com/updrift/updrift/inventory/pkgconf"
	"github.com/updrift/updrift/repo/index"
)

// FilteredListing is the subject of the gap of a list that seems to hold only some of the packages.
const FilteredListing = "filtered listing"

func (h *Host) gap(subject, advice, format string, args ...any) {
	h.captureGaps = append(h.captureGaps, pkgconf.Gap{Subject: subject, Message: fmt.Sprintf(format, args...), Advice: advice})
}

func (h *Host) note(format string, args ...any) {
	h.captureNotes = append(h.captureNotes, fmt.Sprintf(format, args...))
}

// doubtCapture reports what shows a capture to be stale, a part, or at odds with itself.
func (h *Host) doubtCapture(source *hostSource, facts capture.Facts) {
	if facts.Stale {
		h.gap("stale capture", "Run `updrift collect` again with --resume.", "the last run of collect failed on the host, so its capture is from an earlier run")
	}
	for _, file := range facts.Unreadable {
		if strings.HasPrefix(file, "/etc/origin") || strings.HasPrefix(file, "/cluster/") || strings.HasPrefix(file, "/var/lib/dnf/history") {
			h.note("the collector could not read %s", file) // what needs it reports that it is missing
		} else {
			h.gap(file, "Run `updrift collect` as root, with --become.", "the collector could not read %s", file)
		}
	}
	for _, file := range facts.Files {
		if size, err := source.tree.Size(file.Path); err != nil || size < file.Size && file.Path != capture.PackagesFile {
			h.gap(file.Path, conffile.Recollect, "%s has been deleted or cut short since collect wrote it", file.Path[1:])
		}
	}
	p := h.Listing.platform
	if part := h.Listing.part; part != "" && !h.Atomic && !h.OSRelease.isDebian() {
		h.gap(FilteredListing, "Capture all of `rpm -qa`, or run `updrift collect`.", "the list of packages lacks %s, so it is not whole", part)
	}
	if fits := index.Arches(h.Arch); fits != nil && len(p.arches) > 0 && !h.OSRelease.isDebian() &&
		!slices.ContainsFunc(p.arches, func(arch string) bool { return slices.Contains(fits, arch) }) {
		h.gap("architecture", conffile.Recollect, "the capture is of an %s host, but its packages are for %s", h.Arch, strings.Join(p.arches, " and "))
	}
	if system := h.OSRelease.manager(); system != "" && p.builtFor != "" && system != p.builtFor && (p.yum != "" || p.dnf != "") {
		h.gap("host capture", conffile.Recollect, "its os-release is of a system that runs %s, but its packages are of one that runs %s", system, p.builtFor)
	}
}

// CachedAs says whether the metadata that the host has cached of a repository, if any, is
// that whose primary file has the checksum. known is false unless the collector has looked.
func (h *Host) CachedAs(id string, primary index.Checksum) (same, known bool) {
	for _, cache := range h.caches {
		dir := strings.TrimSuffix(cache.Dir, "/repodata")
		name := path.Base(dir)
		if dir != cache.Dir { // dnf's is ID-HASH/repodata
			name = name[:max(strings.LastIndexByte(name, '-'), 0)]
		}
		if name == id && !slices.Contains(cache.Checksums, primary.Hex) {
			return false, true
		}
	}
	return true, h.caches != nil
}

// otherListing returns a second list of packages among the host's files, or "".
func otherListing(tree *hostfs.Tree, first string) string {
	if first != capture.PackagesFile {
		return ""
	}
	for _, file := range databaseFiles {
		if size, _ := tree.Size(file); size > 0 {
			return file
		}
	}
	return ""
}
