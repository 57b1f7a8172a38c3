//go:build unix

package jobs

import (
	"net"
	"syscall"
	"testing"
)

func TestBothKindsKnowWhenThereAreNoDescriptors(t *testing.T) {
	receiver := must(net.Listen("tcp", "127.0.0.1:0"))
	defer receiver.Close()
	kinds := map[string]Work{"exec": Exec("true"), "webhook": must(Webhook("http://" + receiver.Addr().String()))}
	var was syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &was))
	must(0, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: was.Max}))
	defer syscall.Setrlimit(syscall.RLIMIT_NOFILE, &was)
	for name, work := range kinds {
		if err := work(t.Context(), Job{}); !ourFault(err) {
			t.Errorf("%s gave %v; want a failure that is not counted against the job", name, err)
		}
	}
}
