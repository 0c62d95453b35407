// Command subject is the reference integration and nothing else, so that a mutant links quickly.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hostconform/hostconform/impl/subject"
)

func main() {
	if err := subject.Serve(context.Background(), os.Stdin, os.Stdout, nil); err != nil {
		log.Fatal(err)
	}
}
