package connector

import (
	"errors"
	"testing"

	"planchat/internal/config"
)

func TestASecretLosesWhatWasPastedWithItAndNothingElse(t *testing.T) {
	save := func(auth, typed string) (string, error) {
		_, secret, err := new(Directory).applied(record{}, ConnectorSettings{
			Name: new("docs"), URL: new("example.com/mcp"), Auth: &auth, Token: &typed, ClientID: new("ours"), ClientSecret: &typed,
		})
		return secret, err
	}
	for _, typed := range []string{
		"abc=", " abc=\r\n", "\u00a0abc=\u00a0", `"abc="`, "`abc=`", "<abc=>", `"abc=",`, "bearer abc=", `Bearer "abc="`, "Bearer <abc=>",
		"Authorization: Bearer abc=", "Authorization:abc=", `'Authorization: Bearer abc='`, `"Authorization": "Bearer abc=",`,
	} {
		if got, err := save(config.AuthBearer, typed); got != "abc=" || err != nil {
			t.Errorf("the token %q is saved as %q, %v", typed, got, err)
		}
	}
	for _, auth := range []string{config.AuthBearer, config.AuthOAuth} {
		for _, typed := range []string{"<abc", "abc>", "'abc", `abc"`, "abc,", "bearer-abc"} {
			if got, err := save(auth, typed); got != typed || err != nil {
				t.Errorf("%s: %q is saved as %q, %v", auth, typed, got, err)
			}
		}
	}
	if _, err := save(config.AuthBearer, "Bearer "); !errors.Is(err, errNoToken) {
		t.Errorf("the word alone gives %v", err)
	}
}
