// Salvage copies what is sound in a damaged journal into a new one.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"example.com/looptolog/chapters/journal"
)

const usage = `usage: salvage DAMAGED NEW

Copies the sound records and dead letters of the journal DAMAGED into a journal
called NEW, and prints what was lost. DAMAGED is only read, and must not be in
use. NEW must not exist.
`

// main salvages the file that its first argument names.
func main() {
	log.SetFlags(0)
	flag.Usage = func() { log.Print(usage) }
	if flag.Parse(); flag.NArg() != 2 {
		flag.Usage()
		os.Exit(2)
	}
	account, err := journal.Salvage(flag.Arg(0), flag.Arg(1))
	if err != nil {
		log.Fatal("salvage: ", err)
	}
	fmt.Println(strings.Join(account, "\n"))
}
