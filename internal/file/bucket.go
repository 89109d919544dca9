package file

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/problem"
	"planchat/internal/wake"
)

const bucketTries = 3

// ErrStoreFailed may pass, unlike the problems of a file itself.
var ErrStoreFailed = problem.New(problem.Upstream, "file_store_failed", "The store that keeps files can't be reached, or refused. The server's log has the cause.")

// Bucket keeps [Bytes] in an S3-compatible store. It takes only the signer from AWS's SDK, whose S3 client takes a minute to compile.
type Bucket struct {
	settings    config.S3
	credentials aws.Credentials
	signer      *signer.Signer
	client      *http.Client
}

// NewBucket sends nothing yet.
func NewBucket(settings config.S3, secretKey string) *Bucket {
	return &Bucket{
		settings: settings, credentials: aws.Credentials{AccessKeyID: settings.AccessKey, SecretAccessKey: secretKey},
		signer: signer.NewSigner(func(options *signer.SignerOptions) { options.DisableURIPathEscaping = true }),
		client: &http.Client{
			Timeout:       30 * time.Minute,
			Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: time.Minute, IdleConnTimeout: 15 * time.Second, MaxIdleConnsPerHost: 16},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
}

// Put implements [Bytes].
func (b *Bucket) Put(ctx context.Context, id uuid.UUID, content []byte) error {
	answer, err := b.send(ctx, http.MethodPut, id, content, 0)
	if err != nil {
		return err
	}
	return answer.Close()
}

// Remove implements [Bytes].
func (b *Bucket) Remove(ctx context.Context, id uuid.UUID) error {
	answer, err := b.send(ctx, http.MethodDelete, id, nil, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return answer.Close()
}

// Open implements [Bytes].
func (b *Bucket) Open(ctx context.Context, id uuid.UUID, size int64) (io.ReadSeekCloser, error) {
	from := func(offset int64) (io.ReadCloser, error) { return b.send(ctx, http.MethodGet, id, nil, offset) }
	body, err := from(0)
	if err != nil {
		return nil, err
	}
	content := &object{ReadCloser: body, from: from}
	return struct {
		io.ReadSeeker
		io.Closer
	}{io.NewSectionReader(content, 0, size), content}, nil
}

// send tries again after a failure that may pass.
func (b *Bucket) send(ctx context.Context, method string, id uuid.UUID, content []byte, offset int64) (io.ReadCloser, error) {
	for try := 1; ; try++ {
		body, status, err := b.sendOnce(ctx, method, id, content, offset)
		if err == nil || errors.Is(err, fs.ErrNotExist) || ctx.Err() != nil {
			return body, err
		}
		passes := status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		if !passes || try == bucketTries || !wake.After(ctx, time.Duration(try)*200*time.Millisecond) {
			slog.ErrorContext(ctx, "a request to [files.s3] failed", "method", method, "file", id, "error", err)
			return nil, ErrStoreFailed
		}
	}
}

func (b *Bucket) sendOnce(ctx context.Context, method string, id uuid.UUID, content []byte, offset int64) (_ io.ReadCloser, status int, _ error) {
	request, err := http.NewRequestWithContext(ctx, method, b.settings.URL+"/"+id.String(), bytes.NewReader(content))
	if err != nil {
		return nil, 0, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	sum := sha256.Sum256(content)
	hash := hex.EncodeToString(sum[:])
	request.Header.Set("X-Amz-Content-Sha256", hash)
	if err := b.signer.SignHTTP(ctx, b.credentials, request, hash, "s3", b.settings.Region, time.Now()); err != nil {
		return nil, 0, err
	}
	response, err := b.client.Do(request)
	if err != nil {
		return nil, 0, err
	} else if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, response.StatusCode, nil
	}
	defer response.Body.Close()
	var refusal struct{ Code, Message string }
	_ = xml.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&refusal) // The status says enough without it.
	if refusal.Code == "NoSuchKey" {
		return nil, response.StatusCode, fs.ErrNotExist
	}
	return nil, response.StatusCode, fmt.Errorf("%s: %s %s", response.Status, refusal.Code, refusal.Message)
}

// object reads on in one answer for as long as it is read in order.
type object struct {
	io.ReadCloser
	at   int64
	from func(offset int64) (io.ReadCloser, error)
}

func (o *object) ReadAt(p []byte, offset int64) (int, error) {
	if offset != o.at {
		body, err := o.from(offset)
		if err != nil {
			return 0, err
		}
		_ = o.Close() // It is only read from.
		o.ReadCloser, o.at = body, offset
	}
	n, err := io.ReadFull(o.ReadCloser, p)
	o.at += int64(n)
	return n, err
}
