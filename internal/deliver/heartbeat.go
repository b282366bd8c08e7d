package deliver

import (
	"context"
	"fmt"
	"net/http"

	"github.com/operator/operator/internal/web"
)

// Heartbeat tells a dead man's switch that a cycle was recorded and delivered.
func Heartbeat(ctx context.Context, address string, patience web.Patience) error {
	if _, err := web.Do(ctx, patience.Client(web.Always), web.Request{Method: http.MethodGet, URL: address}); err != nil {
		return fmt.Errorf("pinging the heartbeat: %w", err)
	}
	return nil
}
