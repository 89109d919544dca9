package process

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/test/harness"
)

type me struct {
	Email string
	Admin bool
}

func TestAccountCommandsWorkWithAndWithoutAServer(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)

	t.Log("with no server, commands take turns, even at creating the cluster")
	together := []*harness.Process{site.Start("user", "add", "ada@example.com", "--admin"), site.Start("migrate")}
	for _, command := range together {
		apptest.Equal(t, "the exit code", command.Wait(), 0)
	}
	token := site.Run("token", "create", " Ada@Example.com")
	if _, err := os.Stat(filepath.Join(site.DataDir, "postgres", "postmaster.pid")); !os.IsNotExist(err) {
		t.Errorf("PostgreSQL was left running (%v)", err)
	}

	t.Log("a command and a server that start together both succeed")
	early := site.Start("user", "add", "cleo@example.com")
	server := site.Serve()
	apptest.Equal(t, "the exit code", early.Wait(), 0)
	apptest.Equal(t, "a link for a first admin is printed", strings.Contains(server.Stdout(), "/setup"), false)
	apptest.Equal(t, "the token's user", apiclient.Get[me](site.Client(token), "/me"), me{"ada@example.com", true})

	t.Log("with a server, links lead to it")
	for _, command := range []string{"add", "reset"} {
		link, ben := site.Run("user", command, "ben@example.com"), site.Client("")
		apptest.Equal(t, "the link", link, site.URL()+"/auth/password#token="+apptest.TokenOf(link))
		ben.Must(http.MethodPost, "/password-reset", apiclient.JSON{"token": apptest.TokenOf(link), "password": "a long password"}, nil)
		apptest.Equal(t, "the link's user", apiclient.Get[me](ben, "/me"), me{"ben@example.com", false})
	}

	t.Log("a link skips the authenticator app only if the operator says so")
	ben, password := site.Client(site.Run("token", "create", "ben@example.com")), "a long password"
	var app struct{ Secret string }
	ben.Must(http.MethodPost, "/me/totp", apiclient.JSON{"password": password}, &app)
	code, _ := totp.GenerateCode(app.Secret, time.Now())
	ben.Must(http.MethodPost, "/me/totp/confirm", apiclient.JSON{"code": code}, nil)
	reset := func(flag string) apiclient.JSON {
		return apiclient.JSON{"token": apptest.TokenOf(site.Run("user", "reset", "ben@example.com", flag)), "password": password}
	}
	site.Client("").Refused(401, "code_required", http.MethodPost, "/password-reset", reset("--forget-authenticator=false"))
	site.Client("").Must(http.MethodPost, "/password-reset", reset("--forget-authenticator"), nil)

	site.Run("token", "create", "ada@example.com", "--scope", "mcp", "--name", "Editor")
	type listed struct{ Name, Scope string }
	tokens := apiclient.Get[apiclient.List[listed]](site.Client(token), "/tokens").Items
	if len(tokens) != 2 || tokens[0] != (listed{"Editor", "mcp"}) && tokens[1] != (listed{"Editor", "mcp"}) {
		t.Errorf("the tokens are %v", tokens)
	}

	site.Refuse("already", "user", "add", "ben@example.com")
	site.Refuse("email address", "user", "add", "ben")
	site.Refuse("give one email address", "user", "add")
	site.Refuse("no such user", "token", "create", "nobody@example.com")
	site.Refuse("--scope must be api or mcp", "token", "create", "ada@example.com", "--scope", "all")
}
