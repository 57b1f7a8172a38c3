//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"runtime/debug"
	"strings"

	"example.com/looptolog/chapters/reactor"
	"example.com/looptolog/chapters/sockets"
	"github.com/panjf2000/gnet/v2"
	"github.com/panjf2000/gnet/v2/pkg/logging"
)

const (
	echoWork = "An echo of 512 bytes, 64 connections"
	idleWork = "Memory for 8,000 idle connections"
	httpWork = "A request to `net/http`, 64 connections"
	oneLoop  = "gnet, one loop"
)

var socketSuite = suite{
	name: "Sockets",
	rows: []row{
		{work: echoWork, unit: "µs", peers: []goal{{oneLoop, level}, {"net", 0}}},
		{work: idleWork, unit: "MiB", peers: []goal{{oneLoop, level}, {"net", 0}}},
		{work: httpWork, unit: "µs", peers: []goal{{"net", 0}}},
	},
	entrants: []entrant{
		{ours, func(string) (readings, error) {
			echo, web, err := loopServers()
			if err != nil {
				return nil, err
			}
			return measureServers(echo, web)
		}},
		{oneLoop, gnetServers},
		{"net", netServers},
	},
}

// anyPort is where the servers listen. They end with the entrant's process.
var anyPort = netip.MustParseAddrPort("127.0.0.1:0")

// loopServers starts an echo server and a listener, on the book's sockets.
func loopServers() (echoAddr string, web net.Listener, err error) {
	network, err := sockets.New()
	if err != nil {
		return "", nil, err
	}
	loop := reactor.New(reactor.NewReal(), network)
	network.Attach(loop)
	echo, err := network.Listen("echo", anyPort, func(s *sockets.Socket, err error) {
		if err == nil {
			s.Read(func(data []byte, err error) {
				if err != nil || s.Write(data, nil) != nil {
					s.Close(nil)
				}
			})
		}
	})
	if err != nil {
		return "", nil, err
	}
	web, err = network.NetListen("http", anyPort)
	if err != nil {
		return "", nil, err
	}
	echoAddr = echo.Addr().String()
	go loop.Run(reactor.Default)
	return echoAddr, web, nil
}

// gnetEcho is an echo server for gnet.
type gnetEcho struct {
	gnet.BuiltinEventEngine
	booted chan gnet.Engine
}

// OnBoot says that the server is listening.
func (g *gnetEcho) OnBoot(e gnet.Engine) gnet.Action {
	g.booted <- e
	return gnet.None
}

// OnTraffic sends back what has arrived.
func (*gnetEcho) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1)
	if _, err := c.Write(data); err != nil {
		return gnet.Close
	}
	return gnet.None
}

// gnetServers measures gnet, which cannot be asked to pick a port.
func gnetServers(string) (readings, error) {
	probe, err := net.Listen("tcp", anyPort.String())
	if err != nil {
		return nil, err
	}
	addr := probe.Addr().String()
	probe.Close()
	g, failed := &gnetEcho{booted: make(chan gnet.Engine)}, make(chan error, 1)
	go func() {
		failed <- gnet.Run(g, "tcp://"+addr, gnet.WithNumEventLoop(1), gnet.WithLogger(quiet{logging.GetDefaultLogger()}))
	}()
	select {
	case engine := <-g.booted:
		defer engine.Stop(context.Background())
		return measureServers(addr, nil)
	case err := <-failed:
		return nil, err
	}
}

// quiet keeps gnet's notices out of the readings.
type quiet struct{ logging.Logger }

// Infof says nothing.
func (quiet) Infof(string, ...any) {}

// netServers measures a goroutine and a 4 KiB buffer for each connection.
func netServers(string) (readings, error) {
	echo, err := net.Listen("tcp", anyPort.String())
	if err != nil {
		return nil, err
	}
	web, err := net.Listen("tcp", anyPort.String())
	if err != nil {
		return nil, err
	}
	go func() {
		for c, err := echo.Accept(); err == nil; c, err = echo.Accept() {
			go func(c net.Conn) {
				defer c.Close()
				io.CopyBuffer(struct{ io.Writer }{c}, struct{ io.Reader }{c}, make([]byte, 4096))
			}(c)
		}
	}()
	return measureServers(echo.Addr().String(), web)
}

// measureServers loads an echo server, and net/http on web unless that is nil.
func measureServers(echo string, web net.Listener) (readings, error) {
	_, grown, err := holdIdle(echo, 8000)
	if err != nil {
		return nil, err
	}
	took, err := echoes(64, 1500).run(echo, nil)
	got := readings{idleWork: grown, echoWork: took.Each}
	if err != nil || web == nil {
		return got, err
	}
	const greeting = "hello\n"
	go http.Serve(web, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, greeting) }))
	gets := load{Clients: 64, Rounds: 750, Request: "GET / HTTP/1.1\r\nHost: bench\r\n\r\n", Ending: greeting}
	took, err = gets.run(web.Addr().String(), nil)
	got[httpWork] = took.Each
	return got, err
}

// echoes is a load of 512 bytes that must come back.
func echoes(clients, rounds int) load {
	text := strings.Repeat("x", 512)
	return load{Clients: clients, Rounds: rounds, Request: text, Ending: text}
}

// holdIdle connects n times to this process's echo server, and returns the MiB
// by which the process has grown.
func holdIdle(echo string, n int) (took cost, grown float64, err error) {
	before, err := resident()
	if err != nil {
		return took, 0, err
	}
	took, err = echoes(n, 0).run(echo, func() error {
		after, err := resident()
		grown = after - before
		return err
	})
	return took, grown, err
}

// resident returns the MiB that this process has in memory, less its garbage.
func resident() (float64, error) {
	debug.FreeOSMemory()
	text, err := os.ReadFile("/proc/self/statm")
	var size, pages int
	if err == nil {
		_, err = fmt.Sscan(string(text), &size, &pages)
	}
	return float64(pages*os.Getpagesize()) / (1 << 20), err
}
