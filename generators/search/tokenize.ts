// One lexer for every language: comments, quoted strings, simple regular expressions, numbers and identifiers.
import { createStringToken, type Token } from "./dictionary.js";

const LEXEME = new RegExp(
  [
    /(?<=^|\s)(?:\/\/|# ).*|(?<=^|\s)\/\*[\s\S]{0,4000}?\*\//,
    /"(?<double>(?:[^"\\\n]|\\.){0,2000})"/,
    /'(?<single>(?:[^'\\\n]|\\.){0,2000})'/,
    /`(?<template>[^`"$\n]{0,200})(?:`|(?=\$))/,
    /(?<=[\s(=~!,])\/(?<pattern>(?:[\w^$|():@?-]|\\[./-]){2,200})\//,
    /(?<number>-?\b(?:0x[\da-fA-F]+|\d[\d_]*(?:\.\d+)?(?:e\d+)?))/,
    /(?<identifier>[\p{L}_$][\p{L}\d_$]*)/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gmu",
);

const KEYWORDS = new Set(
  `and as async await case catch const def elif else end except export final fn for from func function if import in
  instanceof is let new nil None not null or raise return self this throw try typeof undefined unless var`.split(/\s+/),
);
const BOOLEANS = new Map(["true", "True", "false", "False"].map((word) => [word, /^t/i.test(word)]));
/** What follows an identifier that is assigned to, with or without a type annotation. */
const ASSIGNMENT = /^\s*(?::[^=\n(),;]*)?=(?![=>~])/;
const LOOKAHEAD_LENGTH = 60;
const MAX_IDENTIFIER_LENGTH = 64;
const MAX_CONSTANT_VALUES = 8;

const unescapeString = (text: string) =>
  text.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|(.))/gi, (_, unit?: string, byte?: string, char = "") => {
    const digits = unit ?? byte;
    if (digits !== undefined) return String.fromCharCode(Number.parseInt(digits, 16));
    return "nrt".includes(char) ? " " : char;
  });

/** The literal text of each alternative of a regular expression. */
const splitPattern = (pattern: string) => unescapeString(pattern.replace(/\(\?:|[()^$?]/g, "")).split("|");

function readStrings({ double, single, template, pattern }: Record<string, string | undefined>): string[] {
  if (pattern !== undefined) return splitPattern(pattern);
  const quoted = double ?? single ?? template;
  if (quoted === undefined) return [];
  const text = unescapeString(quoted);
  if (/^\^|\$$/.test(text)) return [text, ...splitPattern(text)];
  // A struct tag has options after the name.
  return /^[\w-]+,\w+$/.test(text) ? [text, ...text.split(",")] : [text];
}

/** The member that an identifier may name. A call names none, unless it is a getter. */
function getMemberName(identifier: string, following: string): string | undefined {
  if (identifier.length > MAX_IDENTIFIER_LENGTH) return undefined;
  if (!following.startsWith("(")) return identifier;
  return /^(?:get|is|has)([A-Z]\w*)$/.exec(identifier)?.[1]?.replace(/./, (letter) => letter.toLowerCase());
}

/** The names and literals of `source` in order. Each use of a constant is followed by the constant's values. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const valuesByConstant = new Map<string, Token[]>();
  let definition: Token[] | undefined;
  const addLiteral = (token: Token) => {
    tokens.push(token);
    if (definition && definition.length < MAX_CONSTANT_VALUES) definition.push(token);
  };

  for (const { groups = {}, index, 0: lexeme } of source.matchAll(LEXEME)) {
    const { identifier, number } = groups;
    if (identifier === undefined) {
      const value = Number(number?.replaceAll("_", ""));
      if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) addLiteral({ value });
      for (const token of readStrings(groups).map(createStringToken)) if (token) addLiteral(token);
      continue;
    }
    const boolean = BOOLEANS.get(identifier);
    if (boolean !== undefined) tokens.push({ value: boolean });
    if (boolean !== undefined || (KEYWORDS.has(identifier) && source[index - 1] !== ".")) continue;
    const following = source.slice(index + lexeme.length, index + lexeme.length + LOOKAHEAD_LENGTH);
    const name = getMemberName(identifier, following);
    if (name === undefined) continue;
    const isAssigned = ASSIGNMENT.test(following);
    const values = isAssigned ? undefined : valuesByConstant.get(identifier);
    tokens.push({ name }, ...(values ?? []));
    definition = isAssigned ? [] : undefined;
    if (definition) valuesByConstant.set(identifier, definition);
  }
  return tokens;
}
