package vault

import (
	"errors"
	"testing"
)

// sample is "hunter2", from ansible-vault with the password "open sesame".
const sample = `$ANSIBLE_VAULT;1.1;AES256
66613236663431653334383462653137376565376333343566646530656534316631323565363932
3663306633363234626535373937366464316637333639320a616665633863373262613762666333
66333864643432376631356462376331633766373932656665633563396330353836316237343235
6665373334653364630a386564363338323536636462386431633162316539386430336562653136
3938`

func TestOpen(t *testing.T) {
	if plain, err := Open(sample, []string{"other", "open sesame"}); string(plain) != "hunter2" {
		t.Errorf("got %q, %v", plain, err)
	}
	if _, err := Open(sample, []string{"other"}); !errors.Is(err, ErrWrongPassword) {
		t.Errorf("with a wrong password: %v", err)
	}
	if _, err := Open(sample[:100], []string{"open sesame"}); !errors.Is(err, ErrDamaged) {
		t.Errorf("cut short: %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, s string) {
		if plain, err := Open(s, []string{"open sesame"}); err == nil && string(plain) != "hunter2" {
			t.Errorf("a changed vault opens to %q", plain)
		}
	})
}
