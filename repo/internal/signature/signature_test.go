package signature

import (
	"bytes"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

const data = "<repomd/>"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey(algorithm packet.PublicKeyAlgorithm) *openpgp.Entity {
	return must(openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: algorithm}))
}

func public(key *openpgp.Entity) string {
	var b strings.Builder
	w := must(armor.Encode(&b, openpgp.PublicKeyType, nil))
	_ = key.Serialize(w)
	_ = w.Close()
	return b.String() + "\n"
}

func sign(key *openpgp.Entity) []byte {
	var b bytes.Buffer
	_ = openpgp.ArmoredDetachSign(&b, key, strings.NewReader(data), nil)
	return b.Bytes()
}

// signVersion3 lays out the packet of RFC 4880, 5.2.2, which no current tool writes.
func signVersion3(key *openpgp.Entity) []byte {
	hashed := []byte{0, 0x5d, 0, 0, 0} // a binary document, and the time
	sum := sha256.Sum256(append([]byte(data), hashed...))
	value := must(rsa.SignPKCS1v15(nil, key.PrivateKey.PrivateKey.(*rsa.PrivateKey), crypto.SHA256, sum[:]))
	body := binary.BigEndian.AppendUint64(append([]byte{3, 5}, hashed...), key.PrimaryKey.KeyId)
	body = append(body, 1, 8, sum[0], sum[1]) // RSA, SHA-256
	body = append(binary.BigEndian.AppendUint16(body, uint16(8*len(value))), value...)
	return append(binary.BigEndian.AppendUint16([]byte{0x89}, uint16(len(body))), body...)
}

func TestVerify(t *testing.T) {
	old, modern, stranger, revoked := newKey(packet.PubKeyAlgoRSA), newKey(packet.PubKeyAlgoEdDSA), newKey(packet.PubKeyAlgoEdDSA), newKey(packet.PubKeyAlgoRSA)
	byRevoked := sign(revoked)
	_ = revoked.RevokeKey(packet.KeyCompromised, "", nil)
	var ring Keyring
	file := "Our keys:\n\n" + public(old) + "and also\n" + public(modern) + public(revoked)
	if err := ring.Add([]byte(strings.ReplaceAll(file, "\n", "\r\n"))); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		signature []byte
		valid     bool
	}{
		"RSA": {sign(old), true}, "Ed25519": {sign(modern), true}, "version 3": {signVersion3(old), true},
		"another key": {sign(stranger), false}, "revoked": {byRevoked, false}, "revoked, version 3": {signVersion3(revoked), false},
		"empty": {nil, false}, "a web page": {[]byte("<html>"), false},
	} {
		if err := ring.Verify([]byte(data), c.signature); (err == nil) != c.valid {
			t.Errorf("%s: %v", name, err)
		}
		if ring.Verify([]byte(data+" "), c.signature) == nil {
			t.Errorf("%s: changed data verified", name)
		}
	}
	if ring.Add([]byte("<html>")) == nil {
		t.Error("a web page was taken for a key")
	}
}

func FuzzVerify(f *testing.F) {
	key := newKey(packet.PubKeyAlgoRSA)
	f.Add([]byte(public(key)), sign(key))
	f.Add([]byte(public(key)), signVersion3(key))
	f.Fuzz(func(t *testing.T, key, signature []byte) {
		var ring Keyring
		if ring.Add(key) == nil && ring.Verify([]byte("never signed"), signature) == nil {
			t.Error("data that was never signed verified")
		}
	})
}
