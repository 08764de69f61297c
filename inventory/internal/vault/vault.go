// Package vault decrypts Ansible Vault's formats 1.1 and 1.2.
package vault

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

const header = "$ANSIBLE_VAULT"

// The ways in which Open fails.
var (
	ErrNoPassword    = errors.New("encrypted with Ansible Vault; give --vault-password-file")
	ErrWrongPassword = errors.New("encrypted with Ansible Vault, and no password given opens it")
	ErrDamaged       = errors.New("not a well-formed Ansible Vault of format 1.1 or 1.2")
)

// Encrypted reports whether text claims to be a vault.
func Encrypted(text string) bool { return strings.HasPrefix(text, header) }

// Open returns the plain text. Like Ansible, it tries every password, whatever the vault's id.
func Open(text string, passwords []string) ([]byte, error) {
	if len(passwords) == 0 {
		return nil, ErrNoPassword
	}
	salt, sum, data, ok := unwrap(text)
	if !ok {
		return nil, ErrDamaged
	}
	for _, password := range passwords {
		keys, err := pbkdf2.Key(sha256.New, password, salt, 10000, 32+32+aes.BlockSize)
		if err != nil {
			return nil, err
		}
		mac := hmac.New(sha256.New, keys[32:64])
		mac.Write(data)
		if hmac.Equal(mac.Sum(nil), sum) {
			return decrypt(keys[:32], keys[64:], data)
		}
	}
	return nil, ErrWrongPassword
}

// unwrap undoes the two layers of hex.
func unwrap(text string) (salt, sum, data []byte, ok bool) {
	first, body, _ := strings.Cut(text, "\n")
	fields := strings.Split(strings.TrimSpace(first), ";")
	if len(fields) < 3 || fields[0] != header || strings.TrimSpace(fields[2]) != "AES256" {
		return nil, nil, nil, false
	}
	inner, err := hex.DecodeString(strings.Join(strings.Fields(body), ""))
	parts := strings.SplitN(string(inner), "\n", 3)
	if err != nil || len(parts) != 3 {
		return nil, nil, nil, false
	}
	var decoded [3][]byte
	for i, part := range parts {
		if decoded[i], err = hex.DecodeString(part); err != nil {
			return nil, nil, nil, false
		}
	}
	return decoded[0], decoded[1], decoded[2], len(decoded[2]) >= aes.BlockSize
}

func decrypt(key, counter, data []byte) ([]byte, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	cipher.NewCTR(block, counter).XORKeyStream(data, data)
	padding := data[len(data)-1]
	plain, ok := bytes.CutSuffix(data, bytes.Repeat([]byte{padding}, int(padding)))
	if !ok || padding == 0 || padding > aes.BlockSize {
		return nil, ErrDamaged
	}
	return plain, nil
}
