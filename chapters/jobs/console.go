package jobs

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"example.com/looptolog/chapters/actors"
	"example.com/looptolog/chapters/sockets"
)

const (
	maxLine     = 1024             // bytes in one command
	consoleIdle = 10 * time.Minute // before a silent operator is dropped
)

const consoleHelp = `help             this list
list             the actors, one for each kind of job
stat [ACTOR]     the server's counts, or one actor's
kill ACTOR       replace an actor; its jobs are cancelled, and run again
signal ACTOR [0] interrupt an actor's jobs; each counts as a failed attempt
holders          what keeps the loop alive
quit             hang up
An ACTOR is a kind, such as sleep, or an address from list.
`

// A session is one operator's connection. It lives on the loop, and has no
// goroutine: every command only looks at memory, or sends a message.
type session struct {
	s       *Server
	socket  *sockets.Socket
	pending []byte // the start of a line
}

// attend begins a session, which does not keep a stopping server alive.
func (s *Server) attend(socket *sockets.Socket, err error) {
	if err != nil {
		s.config.Logger.Warn("console", "error", err)
		return
	}
	socket.Unref()
	socket.SetReadDeadline(consoleIdle)
	socket.Read((&session{s: s, socket: socket}).received)
}

// received obeys each whole line. A web page can make a browser post commands
// to this port, but cannot keep it from first saying that it speaks HTTP.
func (c *session) received(data []byte, err error) {
	c.pending = append(c.pending, data...)
	if err == io.EOF {
		c.pending = append(c.pending, '\n') // a last line need not have one
	}
	for {
		line, rest, whole := bytes.Cut(c.pending, []byte("\n"))
		line = bytes.TrimSuffix(line, []byte("\r"))
		words := strings.Fields(string(line))
		switch {
		case len(line) > maxLine:
			c.leave(fmt.Sprintf("error: a line may have %d bytes\n", maxLine))
		case !whole && err == nil:
			return
		case bytes.Contains(line, []byte(" HTTP/")):
			c.leave("error: this is the console, which does not speak HTTP\n")
		case !whole, len(words) == 1 && words[0] == "quit":
			c.leave("")
		case c.socket.Write([]byte(c.s.answer(words)), nil) != nil:
			c.socket.Close(nil) // it asks, and does not read the answers
		default:
			c.pending = rest
			c.socket.SetReadDeadline(consoleIdle)
			continue
		}
		return
	}
}

// leave says a last word, and closes once the peer has had time to hear it.
func (c *session) leave(word string) {
	socket, patience := c.socket, c.s.config.Patience
	socket.Write([]byte(word), nil)
	socket.SetWriteDeadline(patience)
	socket.SetReadDeadline(patience)
	socket.Pause()
	err := socket.CloseWrite(func(error) {
		socket.Read(func(_ []byte, err error) {
			if err != nil {
				socket.Close(nil)
			}
		})
		socket.Resume()
	})
	if err != nil {
		socket.Close(nil)
	}
}

// answer obeys a command. The last line of the answer is "ok", or an error.
func (s *Server) answer(words []string) string {
	if len(words) == 0 {
		return ""
	}
	text, err := s.obey(words[0], words[1:])
	if err != nil {
		return fmt.Sprintf("error: %v\n", err)
	}
	return text + "ok\n"
}

// obey carries out a command.
func (s *Server) obey(verb string, args []string) (text string, err error) {
	switch n := len(args); {
	case verb == "help":
		return consoleHelp, nil
	case verb == "list" && n == 0:
		for _, address := range s.actors.List() {
			text += s.describe(address)
		}
		return text, nil
	case verb == "holders" && n == 0:
		return strings.TrimSpace(s.loop.Holders().String()) + "\n", nil
	case verb == "stat" && n == 0:
		return s.look().String(), nil
	case verb == "signal" && n == 2 && args[1] != "0":
		return "", fmt.Errorf("the only signal is 0, not %q", args[1])
	case verb == "stat" && n == 1, verb == "kill" && n == 1,
		verb == "signal" && (n == 1 || n == 2):
		return s.actOn(verb, args[0])
	}
	return "", fmt.Errorf("%q is unknown, or misused: try help", verb)
}

// actOn carries out a command that is about one actor.
func (s *Server) actOn(verb, who string) (string, error) {
	address, named := s.actors.Find(who)
	if !named {
		n, _ := strconv.ParseUint(strings.TrimPrefix(who, ":"), 16, 32)
		address = actors.Address(n)
	}
	text := s.describe(address)
	if text == "" {
		return "", fmt.Errorf("there is no actor %q: try list", who)
	}
	if verb == "stat" {
		return text, nil
	}
	s.config.Logger.Warn("console", "command", verb, "actor", who)
	if verb == "signal" {
		return "", s.actors.Signal(address, actors.Interrupt)
	}
	s.actors.Kill(address)
	s.muster()
	return "", nil
}

// describe returns a line about an actor, or nothing if there is none.
func (s *Server) describe(address actors.Address) string {
	st, ok := s.actors.Stat(address)
	if !ok {
		return ""
	}
	return fmt.Sprintf(":%08x %-8s mailbox %d, handled %d, calls %d\n",
		uint32(address), st.Module, st.Waiting, st.Handled, st.Calls)
}

// String gives the view as the console shows it.
func (v view) String() string {
	text := fmt.Sprintf("log %s\nbacklog %d\nlag %v\nrunning %d of %d\n",
		v.Log, v.Backlog, v.Lag, v.Running, v.Workers)
	for _, problem := range v.Problems {
		text += fmt.Sprintf("problem %q\n", problem)
	}
	return text
}
