package repo

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/cavaliergopher/rpm"
)

// Header is what planning needs to know about one build.
type Header struct {
	NEVRA     NEVRA
	SourceRPM string
	Size      int64 // installed, in bytes

	Provides, Requires, Conflicts, Obsoletes []Capability
	Files                                    []string
}

// ReadHeader reads a bare header, as the rpm database stores it.
func ReadHeader(blob []byte) (h Header, err error) {
	defer func() {
		if recover() != nil {
			h, err = Header{}, errors.New("damaged rpm header")
		}
	}()
	file := make([]byte, 96, 120+len(blob))
	copy(file, "\xed\xab\xee\xdb\x03")
	file = append(file, "\x8e\xad\xe8\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x8e\xad\xe8\x01\x00\x00\x00\x00"...)
	p, err := rpm.Read(bytes.NewReader(append(file, blob...)))
	if err != nil {
		return Header{}, fmt.Errorf("damaged rpm header: %w", err)
	}
	list := func(deps []rpm.Dependency) (out []Capability) {
		for _, d := range deps {
			c := Capability{Name: d.Name(), Op: Op(d.Flags()) & (Less | Greater | Equal)}
			if c.Op != Any {
				c.EVR = EVR{strconv.Itoa(d.Epoch()), d.Version(), d.Release()}
			}
			out = append(out, c)
		}
		return out
	}
	h = Header{
		NEVRA:     NEVRA{p.Name(), EVR{strconv.Itoa(p.Epoch()), p.Version(), p.Release()}, p.Architecture()},
		SourceRPM: p.SourceRPM(), Size: int64(p.Size()),
		Provides: list(p.Provides()), Requires: list(p.Requires()), Conflicts: list(p.Conflicts()), Obsoletes: list(p.Obsoletes()),
	}
	for _, f := range p.Files() {
		h.Files = append(h.Files, f.Name())
	}
	return h, nil
}
