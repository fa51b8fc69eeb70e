import { expect, test } from "vitest";
import { findClaimDifferences } from "../../oracles/returned-claims.ts";

test.for([
  ["an equal claim", '{"sub":"a"}', { sub: "a" }, []],
  ["another value", '{"sub":"a"}', { sub: "b" }, ["sub"]],
  ["another type", '{"n":1}', { n: "1" }, ["n"]],
  ["a claim that only one side has", '{"sub":"a"}', { id: "b", constructor: 1 }, []],
  ["the first of two duplicates", '{"sub":"a","sub":"b"}', { sub: "a" }, ["sub"]],
  ["the last of two duplicates", '{"sub":"a","sub":"b"}', { sub: "b" }, []],
  ["aud and the times", '{"aud":"a","exp":1,"nbf":1,"iat":1}', { aud: ["a"], exp: "x", nbf: 2, iat: 2 }, []],
  ["an open number", '{"n":[9007199254740993]}', { n: ["9007199254740993"] }, []],
  ["an open string", '{"s":"\\ud800"}', { s: "\ufffd" }, []],
  ["a nested member that is added", '{"o":{"a":1}}', { o: { a: 1, b: 2 } }, ["o"]],
  ["a nested __proto__ that is dropped", '{"o":{"__proto__":1,"a":1}}', { o: { a: 1 } }, []],
  ["an array in another order", '{"roles":["a","b"]}', { roles: ["b", "a"] }, ["roles"]],
])("%s", ([, payload, returned, expectedNames]) => {
  expect(findClaimDifferences(payload, returned).map(({ name }) => name)).toEqual(expectedNames);
});
