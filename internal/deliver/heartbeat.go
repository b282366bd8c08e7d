package deliver

import (
	"context"
	"fmt"
	"net/http"

	"github.com/operator/operator/internal/web"
)

// Heartbeat tells a dead man's switch that a cycle was recorded and delivered.
func Heartbeat(ctx context.Context, address string, retry web.RetryPolicy) error {
	ping := web.Request{Method: http.MethodGet, URL: address}
	if _, err := web.Do(ctx, retry.Client(web.Always), ping); err != nil {
		return fmt.Errorf("pinging the heartbeat: %w", err)
	}

	return nil
}
