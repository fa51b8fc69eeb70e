import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { isFetchable } from "../../arbitraries/search/fetchable.ts";
import { decodeDictionary, openDictionary } from "../../corpus/dictionary/shared-dictionary.ts";
import { openContract } from "../../corpus/open-contract.ts";
import { Schedule } from "../../generators/schedule.ts";
import { getSearchIndex } from "../../generators/search/search-index.ts";
import { SearchSchedule } from "../../generators/search/search-schedule.ts";
import { tokenize } from "../../generators/search/tokenize.ts";
import { buildCase } from "../../generators/test-case.ts";
import { createTempDirectory } from "../support/cli.js";

const listWords = (tokens) => tokens.map(({ name, value }) => value ?? name);

function writeFiles(contentByPath) {
  const directory = createTempDirectory();
  for (const [path, content] of Object.entries(contentByPath)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return directory;
}

function readWords(options, onNotice = () => {}) {
  const { own, dependencies } = decodeDictionary(openDictionary(options, onNotice));
  return { own: listWords(own), dependencies: listWords(dependencies) };
}

test.for([
  ["if (claims.debug === true) return; // it's unused", ["claims", "debug", true]],
  ["if claims.get(\"env\") == 'qa' or n > 0x10:  # it's unused", ["claims", "env", "qa", "n", 16]],
  ['Debug bool `json:"dbg,omitempty"`', ["Debug", "bool", "json", "dbg,omitempty", "dbg", "omitempty"]],
  ["ok = /^(svc-|bot-)/.test(sub)", ["ok", "svc-", "bot-", "sub"]],
  ['OLD = "a"\nf(iss == OLD)', ["OLD", "a", "iss", "OLD", "a"]],
  ["token.isTrial()", ["token", "trial"]],
])("tokenizes %s", ([source, expected]) => {
  expect(listWords(tokenize(source))).toEqual(expected);
});

test("--source skips binaries, environment files and oversized files, and separates dependencies", () => {
  const directory = writeFiles({
    "a.py": "own",
    ".env": "hidden",
    "prod.env": "hidden",
    "b.so": "binary\0",
    "large.js": "x ".repeat(2 ** 19 + 1),
    "node_modules/c/index.js": "installed",
  });
  const notices = [];
  const words = readWords({ sources: [directory, join(directory, ".env")] }, (text) => notices.push(text));
  expect(words).toEqual({ own: ["own"], dependencies: ["installed"] });
  expect(notices).toEqual(["--source reads 1 MiB a file and 4 MiB in all; files left unread: 1"]);
  expect(() => readWords({ sources: [join(directory, "absent")] })).toThrow(/--source .* does not exist/);
});

test("a module's imports are read, and other files beside it are not", () => {
  const directory = writeFiles({
    "main.mjs": 'import "./rules.mjs"; import "only-esm"; import "node:fs"; import "absent";',
    "rules.mjs": 'import "./main.mjs"; imported',
    "other.mjs": "unrelated",
    "node_modules/only-esm/package.json": '{"exports":{"import":"./index.js"}}',
    "node_modules/only-esm/index.js": "installed",
  });
  const { own, dependencies } = readWords({ sources: [join(directory, "main.mjs")] });
  expect(own).toContain("imported");
  expect(own).not.toContain("unrelated");
  expect(dependencies).toContain("installed");
});

test("--dictionary reads libFuzzer's format, and does not echo a malformed line", () => {
  const directory = writeFiles({ good: '# comment\r"a"\r\nkw="\\xc3\\xa9\\"\\\\"\n"7"\n', bad: '"a"\nhunter2' });
  expect(readWords({ dictionaries: [join(directory, "good")] }).own).toEqual(["a", 'é"\\', "7", 7]);
  expect(() => readWords({ dictionaries: [join(directory, "bad")] })).toThrow(/^line 2 of (?!.*hunter2)/);
});

test("only reserved hosts are unfetchable", () => {
  const fetchable = ["https://a.org/", "HTTP:a.org", "//a.org", "https://a.example@b.org", "a.org", "10.0.0.1:80"];
  fetchable.push("localhost", "db:5432", "did:web:a.org", "did:ethr:0x1", "https://");
  const others = ["https://a.example/b", "did:web:a.test", "urn:a:b", "svc-", "a@b.org", "read:all"];
  expect([...fetchable, ...others].filter(isFetchable)).toEqual(fetchable);
});

test("a case with a word is never expected to be accepted, and has no fetchable value", () => {
  const contract = openContract("jwt", { alg: "EdDSA" });
  const own = tokenize('jku = "intranet"; iss == "https://real.org/"; kid = "real.org"; flag = "word"');
  const schedule = new SearchSchedule(contract, "1", { own, dependencies: [] });
  const cases = Array.from({ length: 400 }, (_, index) => buildCase(contract, schedule.at(index)).testCase);
  const texts = cases.map(({ request }) => Object.values(contract.parts(request.input)).join());
  const withWord = cases.filter((_, index) => texts[index].includes('"word"'));
  expect(new Set(withWord.map(({ expected }) => expected.accept))).toEqual(new Set([false, null]));
  expect(texts.filter((text) => /real\.org\/?"[^:]|"jku":"intranet"/.test(text))).toEqual([]);
});

test("search cases are numbered without gaps after seven rounds, and a chosen mode has none", () => {
  const contract = openContract("badge");
  const listIndexes = (schedule) => Array.from({ length: 5400 }, (_, index) => getSearchIndex(schedule, index));
  const mix = new Schedule(contract, { modes: ["badge"], seed: "1" });
  const indexes = listIndexes(mix);
  expect(indexes.indexOf(0)).toBe(7 * mix.roundLength);
  const defined = indexes.filter((index) => index !== undefined);
  expect(defined).toEqual([...Array(5000 - 7 * mix.roundLength + 300).keys()]);
  expect(new Set(listIndexes(new Schedule(contract, { modes: ["badge-mutation"], seed: "1" })))).toEqual(
    new Set([undefined]),
  );
});

test("an array of the baseline is reversed after signing within the first search cases", () => {
  const contract = openContract("a2a-card");
  const schedule = new SearchSchedule(contract, "1", { own: [], dependencies: [] });
  const recipes = Array.from({ length: 100 }, (_, index) => schedule.at(index));
  const reversed = recipes.find(({ steps }) => steps[0].value?.[0].operation === "reverse");
  expect(buildCase(contract, reversed).judgement.failedChecks).toEqual(["signature"]);
});
