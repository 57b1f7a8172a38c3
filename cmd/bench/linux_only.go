//go:build !linux

package main

// These suites have entrants only on Linux, since they need epoll or /proc.
var (
	socketSuite  = suite{name: "Sockets", rows: alone("", "Sockets on epoll")}
	jobSuite     = suite{name: "Jobs", rows: alone("", "Jobs over HTTP")}
	scaleSuite   = suite{name: "Scale", rows: alone("", "Many connections and actors")}
	backlogSuite = suite{name: "Backlog", rows: alone("", "A million jobs waiting")}
)
