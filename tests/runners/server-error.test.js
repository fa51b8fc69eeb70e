import { expect, test } from "vitest";
import { getBodyText } from "../../runners/http/body-text.ts";
import { parseServerError } from "../../scorer/server-error.ts";

const getPattern = (status, body) => parseServerError(`sent status ${status} with ${getBodyText(body)}`).pattern;
const createPage = (text) =>
  `<!DOCTYPE html>\n<html><head><title>Error</title></head><body><pre>${text}</pre></body></html>`;

test("an HTML page is shown as its text", () => {
  expect(getBodyText(createPage("reading &#39;nbf&#39;<br> &nbsp;at f"))).toBe("an HTML page: reading 'nbf' at f");
});

test.for([
  [createPage("TypeError: a"), createPage("SyntaxError: b")],
  ['{"statusCode":500,"code":"A","message":"x"}', '{"statusCode":500,"code":"B","message":"y z"}'],
  ['request 17 failed at "abc"', 'request 9f3 failed at "d e"'],
])("%j and %j have one pattern", ([first, second]) => {
  expect(getPattern(500, first)).toBe(getPattern(500, second));
});

test("another status, other names and other words are other patterns", () => {
  const patterns = [
    [500, "a"],
    [502, "a"],
    [500, "b"],
    [500, '{"a":1}'],
    [500, '{"b":1}'],
  ].map((row) => getPattern(...row));
  expect(new Set(patterns).size).toBe(patterns.length);
});
