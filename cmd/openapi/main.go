// Command openapi prints the OpenAPI document, from which the UI's client is generated.
package main

import (
	"log"
	"os"

	"planchat/api"
)

func main() {
	document, err := api.OpenAPI()
	if err == nil {
		_, err = os.Stdout.Write(document)
	}
	if err != nil {
		log.Fatal(err)
	}
}
