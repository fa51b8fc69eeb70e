package main

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"os"
	"time"
)

type Policy struct {
	Alg, Issuer, Audience string
	Leeway                int
	Keys                  []struct{ Kid, Pem string }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each adapter is built with this file, and gives it `verify`. An error is a rejection, and a panic is a crash.
func main() {
	var policy Policy
	must(0, json.Unmarshal(must(os.ReadFile(os.Getenv("TRUSTFUZZ_POLICY"))), &policy))
	keys := map[string]any{}
	for _, key := range policy.Keys {
		block, _ := pem.Decode([]byte(key.Pem))
		keys[key.Kid] = must(x509.ParsePKIXPublicKey(block.Bytes))
	}
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var request struct {
			ID, Input string
			Now       time.Time
		}
		must(0, requests.Decode(&request))
		answer := map[string]any{"id": request.ID, "verify": true}
		if err := verify(request.Input, request.Now, policy, keys); err != nil {
			answer["verify"], answer["message"] = false, err.Error()
		}
		must(0, json.NewEncoder(os.Stdout).Encode(answer))
	}
}
