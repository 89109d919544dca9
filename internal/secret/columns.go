package secret

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// Column is a place that holds sealed values.
type Column struct {
	Table, Name string
	// Row is the column whose id the values are sealed for.
	Row string
}

// Field is what [Box.Seal] is given for the column.
func (c Column) Field() string { return c.Table + "." + c.Name }

// Columns are all the places. A test holds them against the schema.
var Columns = []Column{
	{"providers", "credentials", "id"},
	{"authenticators", "secret", "user_id"},
	{"identities", "refresh_token", "id"},
	{"identities", "access_token", "id"},
	{"provider_sessions", "id_token", "session_id"},
	{"connectors", "secret", "id"},
	{"connector_clients", "client", "service"},
	{"connector_flows", "request", "id"},
	{"connections", "tokens", "id"},
}

const rotationBatch = 1000

type stored struct {
	Row    uuid.UUID
	Sealed []byte
}

// read returns a column's values in the order of their rows.
func (c Column) read(ctx context.Context, q database.Querier, after uuid.UUID, limit int) ([]stored, error) {
	values, err := database.All[stored](ctx, q,
		fmt.Sprintf(`SELECT %[1]s, %[2]s FROM %[3]s WHERE %[2]s IS NOT NULL AND %[1]s > $1 ORDER BY 1 LIMIT $2`, c.Row, c.Name, c.Table), after, limit)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", c.Field(), err)
	}
	return values, nil
}

// Check fails if secrets are stored that box can't open. box is nil where there is no key.
func Check(ctx context.Context, q database.Querier, box *Box) error {
	for _, column := range Columns {
		sample, err := column.read(ctx, q, uuid.Nil, 1)
		switch {
		case err != nil:
			return err
		case len(sample) == 0:
		case box == nil:
			return fmt.Errorf("the database holds encrypted secrets (in %s), but [secrets] connector_encryption_key is not set", column.Field())
		default:
			if _, err := box.Open(sample[0].Row, column.Field(), sample[0].Sealed); err != nil {
				return fmt.Errorf("[secrets] connector_encryption_key is not the key that the stored secrets (in %s) were encrypted with", column.Field())
			}
		}
	}
	return nil
}

// Rotate seals every stored secret with another key, all of them or none, and returns how many it changed.
// It passes over one that has that key already, so it can be repeated.
func Rotate(ctx context.Context, db *database.DB, from, to *Box) (changed int, err error) {
	err = db.InTx(ctx, func(tx *database.Tx) error {
		for _, column := range Columns {
			count, err := column.rotate(ctx, tx, from, to)
			if changed += count; err != nil {
				return err
			}
		}
		return nil
	})
	return changed, err
}

func (c Column) rotate(ctx context.Context, tx *database.Tx, from, to *Box) (changed int, err error) {
	if _, err := tx.Exec(ctx, `LOCK TABLE `+c.Table+` IN EXCLUSIVE MODE`); err != nil {
		return 0, fmt.Errorf("lock %s: %w", c.Table, err)
	}
	for after := uuid.Nil; ; {
		values, err := c.read(ctx, tx, after, rotationBatch)
		if err != nil || len(values) == 0 {
			return changed, err
		}
		var rows []uuid.UUID
		var sealed [][]byte
		for _, value := range values {
			if _, err := to.Open(value.Row, c.Field(), value.Sealed); !errors.Is(err, ErrCannotOpen) {
				continue
			}
			plain, err := from.Open(value.Row, c.Field(), value.Sealed)
			if err != nil {
				return 0, fmt.Errorf("%s of %s: %w", c.Field(), value.Row, err)
			}
			rows, sealed = append(rows, value.Row), append(sealed, to.Seal(value.Row, c.Field(), plain))
		}
		_, err = tx.Exec(ctx, fmt.Sprintf(`UPDATE %s SET %s = n.sealed FROM unnest($1::uuid[], $2::bytea[]) n (key, sealed) WHERE %s = n.key`, c.Table, c.Name, c.Row), rows, sealed)
		if err != nil {
			return 0, fmt.Errorf("write %s: %w", c.Field(), err)
		}
		changed, after = changed+len(rows), values[len(values)-1].Row
	}
}
