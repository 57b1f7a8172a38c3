package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/looptolog/workshop/load"
)

// load gives work to a jobd on this machine, and sees all of it done.
func (s *session) load(ctx context.Context, args []string) error {
	port, err := strconv.ParseUint(cmp.Or(strings.Join(args, ""), "8000"), 10, 16)
	if err != nil || port == 0 {
		return usageError{errors.New("load takes the port of a jobd on this machine, if that is not 8000")}
	}
	transport := &http.Transport{MaxIdleConnsPerHost: load.Names}
	defer transport.CloseIdleConnections()
	address := fmt.Sprint("http://127.0.0.1:", port)

	s.sayf("Sending %d jobs under %d names. Watch them at %s/", load.Jobs, load.Names, address)
	start := time.Now()
	err = load.Run(ctx, transport, address, func() { s.sayf("jobd has gone. Start it again, and the count goes on.") })
	if errors.Is(err, load.ErrAway) {
		return fmt.Errorf("%w\nIs jobd running? To start it: %s run", err, s.program)
	} else if err == nil {
		s.sayf("All %d were done and committed in %.1fs.", load.Jobs, time.Since(start).Seconds())
	}
	return err
}
