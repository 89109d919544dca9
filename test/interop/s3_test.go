//go:build interop

package interop

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/apptest/samples"
	"planchat/internal/config"
	"planchat/test/harness"
)

const (
	s3AccessKey = "planchat"
	s3SecretKey = "a/secret+key"
	// emptyHash is the SHA-256 of no bytes.
	emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
)

// startSeaweedFS returns the URL of an empty bucket that takes only signed requests.
func startSeaweedFS(t *testing.T) string {
	t.Helper()
	dir, address := t.TempDir(), harness.FreeAddress(t)
	identities := fmt.Sprintf(`{"identities":[{"name":"planchat","actions":["Admin"],"credentials":[{"accessKey":%q,"secretKey":%q}]}]}`, s3AccessKey, s3SecretKey)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		t.Fatal(err)
	}
	portOf := func(address string) string {
		_, port, _ := net.SplitHostPort(address)
		return port
	}
	flags := []string{
		"server", "-s3", "-ip=127.0.0.1", "-dir=" + dir, "-s3.config=" + filepath.Join(dir, "s3.json"), "-s3.port=" + portOf(address), "-s3.port.iceberg=0",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0",
		"-filer.localSocket=" + filepath.Join(dir, "f"), "-s3.localSocket=" + filepath.Join(dir, "s"),
	}
	for _, name := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		flags = append(flags, "-"+name+"="+portOf(harness.FreeAddress(t)))
	}
	weed := harness.Start(t, "weed", flags...)
	t.Cleanup(func() { weed.Stop(syscall.SIGKILL) }) // A gentle stop takes it many seconds.
	bucket := "http://" + address + "/chat"
	apptest.Eventually(t, "SeaweedFS has made the bucket", func() bool { return askS3(t.Context(), http.MethodPut, bucket, nil) == nil })
	return bucket
}

func askS3(ctx context.Context, method, url string, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("X-Amz-Content-Sha256", emptyHash)
	credentials := aws.Credentials{AccessKeyID: s3AccessKey, SecretAccessKey: s3SecretKey}
	if err := signer.NewSigner().SignHTTP(ctx, credentials, request, emptyHash, "s3", "us-east-1", time.Now()); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, url, response.Status)
	} else if answer == nil {
		return nil
	}
	return xml.NewDecoder(response.Body).Decode(answer)
}

func TestFilesLiveInARealS3Store(t *testing.T) {
	t.Parallel()
	bucket := startSeaweedFS(t)
	app := apptest.Start(t, func(s *apptest.Settings) {
		s.Files.S3, s.Secrets.S3SecretKey = config.S3{URL: bucket + "/our%20files", Region: "us-east-1", AccessKey: s3AccessKey}, s3SecretKey
		s.Options.SweepInterval = 50 * time.Millisecond
	})
	keys := func() []string {
		var list struct {
			Keys []string `xml:"Contents>Key"`
		}
		if err := askS3(t.Context(), http.MethodGet, bucket+"?list-type=2", &list); err != nil {
			t.Fatal(err)
		}
		return list.Keys
	}
	ada := app.User("ada")

	t.Log("what one server stores, another with its own data directory reads, whole and in part")
	content := append(samples.PNG(2), bytes.Repeat([]byte("0123456789"), 100_000)...)
	image := ada.Upload("photo.png", content)
	apptest.Equal(t, "the bucket", keys(), []string{"our files/" + image.ID})
	elsewhere := ada.At(app.Replica(func(s *apptest.Settings) { s.Server.DataDir = t.TempDir() }).URL)
	path := "/files/" + image.ID + "/content"
	apptest.Equal(t, "the content is the same", bytes.Equal(elsewhere.Do(http.MethodGet, path, nil).Body, content), true)
	apptest.Equal(t, "its end", string(elsewhere.With("Range", "bytes=-4").Do(http.MethodGet, path, nil).Body), "6789")

	t.Log("a model gets it, and it leaves the bucket with its chat")
	events, chat := ada.Events(), ada.NewChat()
	events.WaitFinished(chat.Send("Look", apiclient.JSON{"file_ids": []string{image.ID, ada.Upload("plan.docx", samples.Word("Leave at nine.")).ID}}).ReplyID)
	message := app.Model.Last().Messages[1]
	apptest.Equal(t, "the image and the text", []any{len(message.Images), strings.Contains(message.Text, "Leave at nine.")}, []any{1, true})
	ada.Must(http.MethodDelete, chat.Path, nil, nil)
	apptest.Eventually(t, "the bucket is empty", func() bool { return len(keys()) == 0 })

	t.Log("a wrong key is an error that names the store, and leaves no file")
	mistaken := ada.At(app.Replica(func(s *apptest.Settings) { s.Secrets.S3SecretKey, s.Options.SweepInterval = "wrong", time.Hour }).URL)
	apptest.Equal(t, "the upload", mistaken.TryUpload("a.txt", []byte("a")).Code(), "file_store_failed")
	apptest.Equal(t, "files", apptest.Value[int](app, `SELECT count(*) FROM files`), 0)
}
