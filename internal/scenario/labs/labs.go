// Package labs lists the labs of the book.
package labs

import (
	actors "example.com/looptolog/chapters/actors/lab"
	consumer "example.com/looptolog/chapters/consumer/lab"
	handles "example.com/looptolog/chapters/handles/lab"
	monitor "example.com/looptolog/chapters/monitor/lab"
	pool "example.com/looptolog/chapters/pool/lab"
	reactor "example.com/looptolog/chapters/reactor/lab"
	refcount "example.com/looptolog/chapters/refcount/lab"
	"example.com/looptolog/internal/scenario"
)

// Players gives the player of each chapter that has one.
var Players = map[string]scenario.Player{
	"reactor":  reactor.Play,
	"refcount": refcount.Play,
	"handles":  handles.Play,
	"monitor":  monitor.Play,
	"pool":     pool.Play,
	"consumer": consumer.Play,
	"actors":   actors.Play,
}
