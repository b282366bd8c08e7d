package deliver

import (
	"context"
	"fmt"
	"net/http"

	"github.com/operator/operator/internal/web"
)

// Heartbeat tells a dead man's switch that a cycle was recorded and delivered.
func Heartbeat(ctx context.Context, address string, retry web.RetryPolicy) error {
	if _, err := web.Do(ctx, retry.Client(web.Always), web.Request{Method: http.MethodGet, URL: address}); err != nil {
		return fmt.Errorf("pinging the heartbeat: %w", err)
	}
	return nil
}
