package file

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// LinkRoute is where signed links lead. The name is for programs that go by the extension, and is not checked.
const LinkRoute = "/download/{id}/{expires}/{signature}/{name}"

var errBadLink = problem.New(problem.NotFound, "link_invalid", "This link to a file is wrong, or has expired.")

type signing struct {
	OwnerID, Secret uuid.UUID
	Name            string
}

func (s *Store) signing(ctx context.Context, id uuid.UUID, missing error) (signing, error) {
	return database.One[signing](ctx, s.DB, missing, `SELECT user_id, link_secret, name FROM files WHERE id = $1`, id)
}

func (s signing) sign(expires string) string {
	mac := hmac.New(sha256.New, s.Secret[:])
	mac.Write([]byte(expires))
	return hex.EncodeToString(mac.Sum(nil))
}

// Link returns an address from which anyone can download one of the user's files, for a short time.
func (s *Store) Link(ctx context.Context, userID, id uuid.UUID) (string, error) {
	file, err := s.signing(ctx, id, ErrNotFound)
	if err != nil {
		return "", err
	} else if file.OwnerID != userID {
		return "", ErrNotFound
	}
	expires := strconv.FormatInt(time.Now().Add(s.LinkLifetime).Unix(), 10)
	// A link lands in other programs' commands and queries, so it has no character that means something there.
	name := strings.ReplaceAll(url.QueryEscape(file.Name), "+", "%20")
	return s.Site + strings.NewReplacer("{id}", id.String(), "{expires}", expires, "{signature}", file.sign(expires), "{name}", name).Replace(LinkRoute), nil
}

// CheckLink returns the file that a link leads to, and its owner. part returns what stands for a name in [LinkRoute].
func (s *Store) CheckLink(ctx context.Context, part func(name string) string) (ownerID, id uuid.UUID, err error) {
	id, _ = uuid.Parse(part("id")) // No file has the zero id.
	expires, _ := strconv.ParseInt(part("expires"), 10, 64)
	file, err := s.signing(ctx, id, errBadLink)
	if err == nil && (time.Now().Unix() > expires || !hmac.Equal([]byte(part("signature")), []byte(file.sign(part("expires"))))) {
		err = errBadLink
	}
	return file.OwnerID, id, err
}
