package cli

import (
	"crypto/rand"
	"fmt"
	"io"
	"sync"

	"github.com/actions-go/toolkit/core"
)

// fence keeps a runner from obeying anything written to w until lift is called.
func (a *App) fence(w io.Writer) (lift func()) {
	if !a.inActions() {
		return func() {}
	}

	token := rand.Text()
	issueCommand(w, core.StopCommands, token)

	return func() {
		fmt.Fprintln(w) // a child may have left its last line open
		issueCommand(w, core.StartCommands, token)
	}
}

// toolkitOutput guards the one writer that the toolkit keeps for the whole process.
var toolkitOutput sync.Mutex

func issueCommand(w io.Writer, command func(token string), token string) {
	toolkitOutput.Lock()
	defer toolkitOutput.Unlock()

	core.SetStdout(w)
	command(token)
}
