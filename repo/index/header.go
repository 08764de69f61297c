package index

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/cavaliergopher/rpm"

	"github.com/updrift/updrift/repo/internal/rpmhdr"
)

// Header is what planning needs to know about one build.
type Header struct {
	NEVRA     NEVRA
	SourceRPM string
	Size      int64 // of the .rpm file, in bytes; 0 if unknown

	Vendor     string
	BuildTime  int64  // in seconds since 1970; 0 if unknown
	Modularity string // the label of a module's package, which repository metadata lacks

	Relations Relations
	Files     []string
}

// relationTags has the numbers of the three parallel tags of each relation.
var relationTags = [len(Relations{})]struct{ names, flags, versions int }{
	Provides: {1047, 1112, 1113}, Requires: {1049, 1048, 1050}, Conflicts: {1054, 1053, 1055}, Obsoletes: {1090, 1114, 1115},
	Recommends: {5046, 5048, 5047}, Suggests: {5049, 5051, 5050}, Supplements: {5052, 5054, 5053}, Enhances: {5055, 5057, 5056},
}

// The numbers of rpm's other header tags.
const (
	tagName, tagVersion, tagRelease, tagEpoch, tagArch, tagSourceRPM = 1000, 1001, 1002, 1003, 1022, 1044

	tagBuildTime, tagVendor, tagModularity = 1006, 1011, 5096

	tagDirIndexes, tagBaseNames, tagDirNames, tagOldFileNames, tagFileModes, tagFileFlags = 1116, 1117, 1118, 1027, 1030, 1037
)

// maxPathBytes bounds the paths of one header, which may all share one long directory.
const maxPathBytes = 256 << 20

// ReadHeader reads a bare header, as the rpm database stores it. Lists keep rpm's
// order, and Files includes directories and ghosts. A gpg-pubkey has no Arch.
func ReadHeader(blob []byte) (Header, error) {
	h, _, err := readHeader(blob)
	return h, err
}

func readHeader(blob []byte) (Header, *rpm.Header, error) {
	wanted := []int{
		tagName, tagVersion, tagRelease, tagEpoch, tagArch, tagSourceRPM, tagBuildTime, tagVendor, tagModularity,
		tagDirIndexes, tagBaseNames, tagDirNames, tagOldFileNames, tagFileModes, tagFileFlags,
	}
	for _, t := range relationTags {
		wanted = append(wanted, t.names, t.flags, t.versions)
	}
	tags, err := rpmhdr.Parse(blob, wanted)
	if err != nil {
		return Header{}, nil, err
	}
	r := tagReader{tags: tags}
	epoch := strconv.FormatInt(tags.GetTag(tagEpoch).Int64(), 10)
	h := Header{
		NEVRA:     NEVRA{r.text(tagName), EVR{epoch, r.text(tagVersion), r.text(tagRelease)}, r.text(tagArch)},
		SourceRPM: r.text(tagSourceRPM),
		Vendor:    r.text(tagVendor), BuildTime: tags.GetTag(tagBuildTime).Int64(), Modularity: r.text(tagModularity),
		Files: r.paths(),
	}
	for relation, t := range relationTags {
		h.Relations[relation] = r.capabilities(t.names, t.flags, t.versions)
	}
	if h.NEVRA.Name == "" || h.NEVRA.Version == "" {
		r.err = errors.New("the rpm header lacks a name or a version")
	}
	if r.err != nil {
		return Header{}, nil, r.err
	}
	return h, tags, nil
}

// tagReader joins the parallel arrays of a header, and notes when they disagree.
type tagReader struct {
	tags *rpm.Header
	err  error
}

func (r *tagReader) text(tag int) string { return r.tags.GetTag(tag).String() }

func (r *tagReader) texts(tag int) []string {
	t := r.tags.GetTag(tag)
	if t != nil && t.StringSlice() == nil {
		r.err = rpmhdr.ErrDamaged
	}
	return t.StringSlice()
}

func (r *tagReader) capabilities(nameTag, flagsTag, versionTag int) []Capability {
	names, versions, flags := r.texts(nameTag), r.texts(versionTag), r.tags.GetTag(flagsTag).Int64Slice()
	// Packages from before rpm 4 may have names alone.
	if len(flags) != len(versions) || len(flags) != len(names) && len(flags) != 0 {
		r.err = rpmhdr.ErrDamaged
		return nil
	}
	var list []Capability
	for i, name := range names {
		c := Capability{Name: name}
		if i < len(flags) && versions[i] != "" {
			if c.Op = Op(flags[i]) & (Less | Greater | Equal); c.Op != Any {
				c.EVR = ParseEVR(versions[i])
			}
		}
		list = append(list, c)
	}
	return list
}

func (r *tagReader) paths() []string {
	bases, dirs, dirOf := r.texts(tagBaseNames), r.texts(tagDirNames), r.tags.GetTag(tagDirIndexes).Int64Slice()
	if len(bases) == 0 {
		return r.texts(tagOldFileNames)
	}
	paths, size := make([]string, len(bases)), 0
	for i, base := range bases {
		if len(dirOf) != len(bases) || uint64(dirOf[i]) >= uint64(len(dirs)) {
			r.err = rpmhdr.ErrDamaged
			return nil
		}
		paths[i] = dirs[dirOf[i]] + base
		if size += len(paths[i]); size > maxPathBytes {
			r.err = fmt.Errorf("the rpm header's paths exceed the limit of %d MiB", maxPathBytes>>20)
			return nil
		}
	}
	return paths
}
