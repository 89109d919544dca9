package ping

import (
	"testing"

	"planchat/internal/config"
	"planchat/internal/tool"
)

func TestTheToolAsksInATurnThatTheUserDidNotBegin(t *testing.T) {
	store := Store{Config: config.Default()}
	for origin, asks := range map[tool.Origin]bool{
		tool.FromAssistant: false, tool.FromWorker: false, tool.FromPage: true, tool.FromClient: true, tool.FromImpersonation: true,
	} {
		facts, err := store.inspect(t.Context(), tool.Call{Caller: tool.Caller{Origin: origin}})
		if err != nil || facts.Outside != asks {
			t.Errorf("from %s: asks = %v, %v, want %v", origin, facts.Outside, err, asks)
		}
	}
}
