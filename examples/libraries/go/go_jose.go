package main

import (
	"time"

	"gopkg.in/square/go-jose.v2/jwt"
)

// Version 2 takes no list of algorithms: the type of the key limits them.
func verify(token string, now time.Time, policy Policy, keys map[string]any) error {
	parsed, err := jwt.ParseSigned(token)
	if err != nil {
		return err
	}
	var claims jwt.Claims
	if err := parsed.Claims(keys[parsed.Headers[0].KeyID], &claims); err != nil {
		return err
	}
	expected := jwt.Expected{Issuer: policy.Issuer, Audience: jwt.Audience{policy.Audience}, Time: now}
	return claims.ValidateWithLeeway(expected, time.Duration(policy.Leeway)*time.Second)
}
