package main

import (
	"time"

	"github.com/golang-jwt/jwt"
)

// Version 4 has no leeway, and its caller asks for the issuer and the audience to be checked.
func verify(token string, now time.Time, policy Policy, keys map[string]any) error {
	jwt.TimeFunc = func() time.Time { return now }
	keyOf := func(token *jwt.Token) (any, error) {
		kid, _ := token.Header["kid"].(string)
		return keys[kid], nil
	}
	claims := jwt.MapClaims{}
	if _, err := jwt.ParseWithClaims(token, claims, keyOf, jwt.WithValidMethods([]string{policy.Alg})); err != nil {
		return err
	}
	if !claims.VerifyIssuer(policy.Issuer, true) {
		return jwt.ErrTokenInvalidIssuer
	}
	if !claims.VerifyAudience(policy.Audience, true) {
		return jwt.ErrTokenInvalidAudience
	}
	return nil
}
