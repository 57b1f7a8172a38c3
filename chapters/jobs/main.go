package jobs

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"example.com/looptolog/chapters/process"
)

// Main is the command jobd, and returns its exit status. It serves book, unless
// that is nil, under /book/.
func Main(args []string, stdout, stderr io.Writer, book http.Handler) int {
	var o options
	switch err := o.parse(args, stdout); {
	case err == flag.ErrHelp:
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "jobd: %v\njobd -h lists the flags.\n", err)
		return 2
	}
	o.Book = book
	if err := o.launch(stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "jobd:", err)
		return 1
	}
	return 0
}

// launch sets up the process, and serves in it.
func (o *options) launch(stdout, stderr io.Writer) (err error) {
	var p surroundings
	if o.daemon {
		if p.daemon, err = o.detach(); err != nil {
			return err
		}
	}
	if err := o.configure(); err != nil {
		return err
	}
	if o.pidFile != "" {
		pid, err := process.LockPID(o.pidFile)
		if err != nil {
			return err
		}
		defer pid.Close()
	}
	if o.logFile != "" {
		if p.file, err = process.OpenLog(o.logFile); err != nil {
			return err
		}
		defer p.file.Close()
		stderr = p.file
	}
	o.messages.Writer = stderr
	o.Logger = slog.New(slog.NewTextHandler(&o.messages, nil))
	log, err := o.open(context.Background())
	if err != nil {
		return err
	}
	o.Log = log
	return errors.Join(o.serve(p, stdout), log.Close())
}

// surroundings is what a server may have of chapter 11. Either can be nil.
type surroundings struct {
	daemon *process.Daemon
	file   *process.Log
}

// detach moves to the background. A daemon has no terminal to write to or to
// be stopped from, so it always has a file of messages and a pid file.
func (o *options) detach() (*process.Daemon, error) {
	daemon, err := process.Detach()
	if err != nil || o.logFile != "" && o.pidFile != "" {
		return daemon, err
	}
	if o.logFile == "" {
		o.logFile = filepath.Join(o.data, "jobd.log")
	}
	if o.pidFile == "" {
		o.pidFile = filepath.Join(o.data, "jobd.pid")
	}
	return daemon, os.MkdirAll(o.data, 0o700)
}

// serve runs a server until a signal has stopped it.
func (o *options) serve(p surroundings, stdout io.Writer) error {
	s, err := New(context.Background(), o.Config)
	if err != nil {
		return err
	}
	o.messages.health = &s.health
	// The server keeps to its own deadline. This one is for when it cannot.
	shutdown := process.OnShutdown(s.loop.Loop, o.grace+5*time.Second, func() {
		o.Logger.Info("stopping; signal again to stop now", "within", o.grace)
		s.Stop(o.grace)
	})
	defer shutdown.Close()
	if p.file != nil {
		p.file.ReopenOnHangup(s.loop.Loop, func(err error) {
			s.report("reopening "+o.logFile, err, forever)
			if err == nil {
				o.Logger.Info("reopened", "file", o.logFile)
			}
		})
	} else {
		o.onHangup(s, shutdown)
	}
	o.greet(s, stdout)
	unready := p.daemon.Ready(p.file)
	if unready != nil {
		shutdown.Begin()
	}
	o.Logger.Info("started", "address", s.Addr(), "log", s.logID)
	if err = s.Run(); s.onlyRepeats(err) {
		o.Logger.Warn("some jobs may run again", "because", err)
		err = nil
	}
	o.Logger.Info("stopped")
	return errors.Join(unready, err)
}

// onHangup answers SIGHUP when there is no file to reopen. It says so, and if
// that cannot be written, the signal came from a terminal that has closed.
func (o *options) onHangup(s *Server, shutdown *process.Shutdown) {
	hangup := process.NewSignal(s.loop.Loop, "hangup")
	hangup.Start(syscall.SIGHUP, func() {
		note := slog.NewRecord(time.Now(), slog.LevelInfo, "no -log to reopen", 0)
		if o.Logger.Handler().Handle(context.Background(), note) != nil {
			shutdown.Begin()
		}
	})
	hangup.Unref()
}

// greet says where the server is, and how to try it.
func (o *options) greet(s *Server, out io.Writer) {
	fmt.Fprintf(out, "jobd is listening on http://%v\n", s.Addr())
	if s.console.IsValid() {
		fmt.Fprintf(out, "The console is on %v\n", s.console)
	}
	if o.kafka.brokers == "" {
		fmt.Fprintf(out, "Jobs are kept in the folder %s\n", o.data)
	} else {
		fmt.Fprintf(out, "Jobs are kept in the topic %s\n", o.kafka.topic)
	}
	if o.daemon {
		fmt.Fprintf(out, "Its pid is in %s, and its messages are in %s\n",
			o.pidFile, o.logFile)
	}
	curl, at := "curl", netip.MustParseAddrPort(s.Addr().String())
	if runtime.GOOS == "windows" {
		curl = "curl.exe" // to PowerShell, curl is something else
	}
	if o.Token != "" {
		curl += ` -H "Authorization: Bearer TOKEN"`
	}
	host := at.String()
	if at.Addr().IsUnspecified() {
		host = fmt.Sprint("localhost:", at.Port())
	}
	fmt.Fprintf(out, "Open that address in a browser, and try:\n\n    %s "+
		"-X POST \"http://%s/work?name=foo&delay=1s\"\n\n", curl, host)
}
