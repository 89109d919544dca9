// Package secret encrypts the credentials that the database holds, with AES-256-GCM.
//
// A sealed value opens only in the row and field that it was sealed for, so it can't be copied to another.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

const (
	keyBytes = 32
	// format is the first byte of a sealed value. It leaves room for another cipher or a second key.
	format = 1
)

// ErrCannotOpen means that a value was sealed with another key or for another place, or was changed since.
var ErrCannotOpen = errors.New("the stored secret does not open with this encryption key")

// Box seals and opens values with one key. It is safe for concurrent use.
type Box struct{ cipher cipher.AEAD }

// NewKey returns a random key in the form that [NewBox] takes.
func NewKey() string {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key) // It never fails.
	return base64.StdEncoding.EncodeToString(key)
}

// NewBox takes 32 bytes in base64.
func NewBox(base64Key string) (*Box, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(base64Key))
	if err != nil || len(key) != keyBytes {
		return nil, fmt.Errorf("the encryption key must be %d bytes in base64, as from `openssl rand -base64 %[1]d`", keyBytes)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("prepare AES: %w", err)
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, fmt.Errorf("prepare GCM: %w", err)
	}
	return &Box{gcm}, nil
}

// Seal encrypts a value for one field, such as "providers.credentials", of one row.
func (b *Box) Seal(row uuid.UUID, field string, value []byte) []byte {
	return b.cipher.Seal([]byte{format}, nil, value, place(row, field))
}

// Open reverses [Box.Seal], or returns [ErrCannotOpen].
func (b *Box) Open(row uuid.UUID, field string, sealed []byte) ([]byte, error) {
	if len(sealed) == 0 || sealed[0] != format {
		return nil, ErrCannotOpen
	}
	value, err := b.cipher.Open(nil, nil, sealed[1:], place(row, field))
	if err != nil {
		return nil, ErrCannotOpen
	}
	return value, nil
}

func place(row uuid.UUID, field string) []byte { return append(row[:], field...) }
