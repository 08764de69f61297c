package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/updrift/updrift/repo/internal/fetch"
	"github.com/updrift/updrift/repo/internal/signature"
)

var errNoKey = errors.New("repo_gpgcheck is on, and no key is at hand")

func (a Access) rootOfKeys() string { return cmp.Or(a.keyRoot, a.Root) }

// keyring gathers the user's keys and the definition's. One key is enough to go on.
// With no client, it takes only those in files.
func (s *loader) keyring(ctx context.Context, client *fetch.Client, a Access) (*signature.Keyring, error) {
	keys := new(signature.Keyring)
	usable := slices.DeleteFunc(slices.Clone(s.gpgKeys), func(key []byte) bool { return keys.Add(key) != nil })
	failure := errors.New("it names no gpgkey")
	for _, u := range a.GPGKeys {
		from := client
		if from == nil || u.isFile() {
			from = fetch.NewClient(fetch.Options{Root: a.rootOfKeys(), Offline: true, Secrets: a.secrets.lines()})
		}
		if key, err := fetchSmall(ctx, from, u, maxKeyFile); err != nil {
			failure = err
		} else if err := keys.Add(key); err != nil {
			failure = fmt.Errorf("%s: %w", u, err)
		} else {
			usable = append(usable, key)
		}
	}
	if len(usable) == 0 {
		return nil, fmt.Errorf("%w: %w", errNoKey, failure)
	}
	return keys, nil
}

// checkSignature holds a directory to d's repo_gpgcheck. A failure is a doubt and no
// error, since the directory may be a copy that was made without the signature.
func (s *loader) checkSignature(ctx context.Context, dir directory, d Definition) error {
	const premise = "the repository %s has repo_gpgcheck=1, so the hosts refuse it unless its metadata is signed, and "
	name := repomdPath
	if !dir.has("repodata") {
		name = path.Base(name)
	}
	repomd, err := dir.read(name, maxKeyFile)
	signed, signedErr := dir.read(name+".asc", maxKeyFile)
	if err = cmp.Or(err, signedErr); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(premise+"the copy given has no %s.asc; sign it, or take a snapshot of the hosts' own URLs with --hosts", d.ID, name)
	} else if err != nil {
		return fmt.Errorf(premise+"%w", d.ID, err)
	}
	keys, err := s.keyring(ctx, nil, d.Access)
	if err != nil {
		return fmt.Errorf(premise+"no key is at hand to check the copy given; give one with --gpg-key", d.ID)
	}
	if err := keys.Verify(repomd, signed); err != nil {
		return fmt.Errorf(premise+"the copy given fails the check: %w", d.ID, err)
	}
	return nil
}
