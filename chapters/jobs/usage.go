package jobs

import (
	"flag"
	"fmt"
	"io"
	"strings"
)

const usage = `usage: jobd [flags]

jobd takes jobs over HTTP, stores each before it answers, and runs it at least
once. Jobs of one name run in order. It needs no flags. To give it real work:

  jobd -exec "sort >> sorted.txt"
  curl --data-binary "@words.txt" "http://127.0.0.1:8000/work?name=words"

GET /work/ID says how a job is doing, /dead lists those that failed for good,
and /healthz and /metrics watch the server. Open / in a browser for a live page,
and /book/docs/jobd.html for the manual.
`

// flagGroups is the order in which -h lists the flags.
var flagGroups = []struct{ title, names string }{
	{"Listening", "listen token-file console"},
	{"Running jobs", "exec webhook workers timeout attempts backoff"},
	{"Storing jobs", "data partitions max-payload max-backlog"},
	{"Storing them on Kafka", "kafka kafka-topic kafka-group kafka-session " +
		"kafka-tls kafka-ca kafka-sasl kafka-user kafka-password-file"},
	{"The process", "daemon pid log grace"},
}

// printUsage answers -h, with a line for each flag.
func printUsage(w io.Writer, flags *flag.FlagSet) {
	io.WriteString(w, usage)
	for _, group := range flagGroups {
		fmt.Fprintf(w, "\n%s:\n", group.title)
		for name := range strings.FieldsSeq(group.names) {
			f := flags.Lookup(name)
			value, text := flag.UnquoteUsage(f)
			switch f.DefValue {
			case "", "0", "0s", "false":
			default:
				text += " (default " + f.DefValue + ")"
			}
			fmt.Fprintf(w, "  %-26s %s\n", "-"+name+" "+value, text)
		}
	}
}
