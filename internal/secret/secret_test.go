package secret_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/secret"
)

func newBox(t *testing.T, key string) *secret.Box {
	t.Helper()
	box, err := secret.NewBox(key)
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestASecretOpensOnlyWithItsKeyInItsPlace(t *testing.T) {
	key, row, value := secret.NewKey(), uuid.New(), []byte("sk-very-secret")
	box := newBox(t, key)
	sealed := box.Seal(row, "field", value)
	if bytes.Contains(sealed, value) || bytes.Equal(sealed, box.Seal(row, "field", value)) {
		t.Error("the sealed value gives the secret away")
	}
	if got, err := newBox(t, " "+key+"\n").Open(row, "field", sealed); err != nil || !bytes.Equal(got, value) {
		t.Errorf("Open = %q, %v", got, err)
	}
	refuses := func(what string, box *secret.Box, row uuid.UUID, field string, sealed []byte) {
		if _, err := box.Open(row, field, sealed); !errors.Is(err, secret.ErrCannotOpen) {
			t.Errorf("with %s: error = %v, want ErrCannotOpen", what, err)
		}
	}
	refuses("another key", newBox(t, secret.NewKey()), row, "field", sealed)
	refuses("another row", box, uuid.New(), "field", sealed)
	refuses("another field", box, row, "other", sealed)
	for i := range sealed {
		changed := bytes.Clone(sealed)
		changed[i] ^= 1
		refuses("a changed byte", box, row, "field", changed)
		refuses("its end cut off", box, row, "field", sealed[:i])
	}
}

func TestAKeyOfTheWrongShapeIsRefused(t *testing.T) {
	for _, key := range []string{"", "not base64!", "c2l4dGVlbiBieXRlcyBrZXk=", strings.Repeat("ab", 32)} {
		if _, err := secret.NewBox(key); err == nil || !strings.Contains(err.Error(), "32 bytes in base64") {
			t.Errorf("NewBox(%q) error = %v", key, err)
		}
	}
}

func TestAMaskShowsTheEndOnlyOfALongSecret(t *testing.T) {
	for value, want := range map[string]string{"": "", "short-secret": "••••••••", "sk-0123456789abcdefghij": "••••••••ghij"} {
		if got := secret.Mask(value); got != want {
			t.Errorf("Mask(%q) = %q, want %q", value, got, want)
		}
	}
}
