package cli

// handBack has nothing to do: container actions run only on Linux.
func (a *App) handBack() error { return nil }
