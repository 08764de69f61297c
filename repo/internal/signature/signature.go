// Package signature checks the detached OpenPGP signature of a repomd.xml.
package signature

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	legacy "golang.org/x/crypto/openpgp"              //nolint:staticcheck // the only reader of version 3 signatures
	legacypacket "golang.org/x/crypto/openpgp/packet" //nolint:staticcheck // likewise
)

// Keyring holds trusted public keys. Its zero value trusts none.
type Keyring struct {
	keys   openpgp.EntityList
	legacy legacy.EntityList
}

// Add trusts the keys in one file, armoured or binary.
func (k *Keyring) Add(file []byte) error {
	blocks, err := dearmor(file)
	if err != nil {
		return fmt.Errorf("not an OpenPGP key: %w", err)
	}
	before := len(k.keys) + len(k.legacy)
	for _, block := range blocks {
		// Each library refuses some keys that the other reads.
		keys, _ := openpgp.ReadKeyRing(bytes.NewReader(block))
		old, _ := legacy.ReadKeyRing(bytes.NewReader(block))
		k.keys, k.legacy = append(k.keys, keys...), append(k.legacy, old...)
	}
	if len(k.keys)+len(k.legacy) == before {
		return errors.New("not an OpenPGP key")
	}
	return nil
}

// Verify checks that a trusted key made signature over data.
func (k *Keyring) Verify(data, signature []byte) error {
	blocks, err := dearmor(signature)
	if err != nil {
		return fmt.Errorf("its signature cannot be read: %w", err)
	}
	packets := bytes.Join(blocks, nil)
	// The older library is asked only about what the newer cannot read, so that
	// it never overrules a refusal, such as that of a revoked key.
	if isVersion3(packets) {
		_, err = legacy.CheckDetachedSignature(k.legacy, bytes.NewReader(data), bytes.NewReader(packets))
	} else {
		_, err = openpgp.CheckDetachedSignature(k.keys, bytes.NewReader(data), bytes.NewReader(packets), nil)
	}
	if err != nil {
		return fmt.Errorf("its signature does not verify: %w", err)
	}
	return nil
}

// isVersion3 reports whether packets holds signatures of version 3 and nothing else.
func isVersion3(packets []byte) bool {
	reader := legacypacket.NewReader(bytes.NewReader(packets))
	for count := 0; ; count++ {
		packet, err := reader.Next()
		if err != nil {
			return count > 0 && errors.Is(err, io.EOF)
		}
		if _, ok := packet.(*legacypacket.SignatureV3); !ok {
			return false
		}
	}
}

// dearmor returns each armoured block of a file, or the file itself if it has
// none. Red Hat's key file is several blocks with prose between them.
func dearmor(file []byte) ([][]byte, error) {
	const begin = "-----BEGIN PGP "
	parts := bytes.Split(file, []byte(begin))
	if len(parts) == 1 {
		return parts, nil
	}
	var blocks [][]byte
	for _, part := range parts[1:] {
		block, err := armor.Decode(bytes.NewReader(append([]byte(begin), part...)))
		if err != nil {
			return nil, err
		}
		packets, err := io.ReadAll(block.Body)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, packets)
	}
	return blocks, nil
}
