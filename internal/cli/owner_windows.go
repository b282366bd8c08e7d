package cli

// handBack has nothing to do: container actions run only on Linux.
func handBack() error { return nil }
