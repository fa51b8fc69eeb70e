import { expect, test } from "vitest";
import { classifyOutcome, createTestVerifier, sendAll, serve } from "./support.js";

/** Each input is a status and a body, which the server sends back. */
async function collectVerdicts(spec, responses) {
  const { url } = await serve(({ input, response }) =>
    response.writeHead(Number(input.slice(0, 3))).end(input.slice(4)),
  );
  return (await sendAll({ url, ...spec }, responses)).map(classifyOutcome);
}

async function expectVerdicts(spec, table) {
  expect(await collectVerdicts(spec, Object.keys(table))).toEqual(Object.values(table));
}

test("by status, only the listed statuses are verdicts", () =>
  expectVerdicts(
    { rejectStatus: [401, 302] },
    {
      200: "accept",
      401: "reject",
      302: "reject",
      202: "bad-answer",
      403: "bad-answer",
      404: "bad-answer",
      500: "crash",
      413: "left out",
      431: "left out",
    },
  ));

test("by one member, only the listed values are verdicts", async () => {
  await expectVerdicts(
    { verdictMember: "/result/0/ok", rejectStatus: [400] },
    {
      '200 {"result":[{"ok":true}]}': "accept",
      '200 \ufeff{"result":[{"ok":false}]}\r\n': "reject",
      '401 {"result":[{"ok":false}]}': "reject",
      "400 malformed": "reject",
      '200 {"result":[{"ok":1}]}': "bad-answer",
      '200 {"result":[{"ok":[true]}]}': "bad-answer",
      '200 {"result":[]}': "bad-answer",
      '400 {"result":[{"ok":true}]}': "bad-answer",
      "404 not found": "bad-answer",
      '500 {"result":[{"ok":false}]}': "crash",
    },
  );
  await expectVerdicts(
    { verdictMember: "state", acceptValue: ["ok"], rejectValue: ["expired", "forged"] },
    { '200 {"state":"ok"}': "accept", '200 {"state":"forged"}': "reject", '200 {"state":"error"}': "bad-answer" },
  );
});

async function recordRequests(spec, inputs) {
  const requests = [];
  const { url } = await serve(
    ({ request: { method, headers }, input, response }) =>
      requests.push({ method, headers, body: input }) && response.end(),
  );
  const outcomes = await sendAll({ url, rejectStatus: [401], ...spec }, inputs);
  return { requests, words: outcomes.map(classifyOutcome) };
}

test("a header carries a credential unchanged, or not at all", async () => {
  const uncarried = [" a", "a ", "a\t", "a\nb", "a\r\nX: y", "a\0", "a\x7f", "é", "€", "a".repeat(7001)];
  const { requests, words: description } = await recordRequests({ credentialHeader: "Authorization: Bearer" }, [
    "a.b c,=",
    ...uncarried,
  ]);
  expect(description).toEqual(["accept", ...uncarried.map(() => "left out")]);
  expect(requests).toMatchObject([{ method: "GET", headers: { authorization: "Bearer a.b c,=" }, body: "" }]);
});

test("a cookie joins the other cookies, and cannot hold a separator", async () => {
  const spec = { credentialHeader: "Cookie: session=", headers: { cookie: "a=b" }, method: "post" };
  const { requests, words: description } = await recordRequests(spec, ["x.y", "x.y;z", "x%2Ey"]);
  expect(description).toEqual(["accept", "left out", "left out"]);
  expect(requests).toMatchObject([{ method: "POST", headers: { cookie: "a=b; session=x.y" } }]);
});

test("a JSON body carries a credential as a string, or embeds its exact text", async () => {
  const input = '{"a": 1.0, "a": "$&\\u0041"}\n';
  const body = '{"options":{"strict":true}}';
  const asString = await recordRequests({ credentialMember: "/options/a~1b", body }, [input]);
  expect(JSON.parse(asString.requests[0].body)).toEqual({ options: { strict: true, "a/b": input } });
  expect(asString.requests[0].headers["content-type"]).toBe("application/json");

  const embedded = await recordRequests({ credentialObject: "/vc/0" }, [input, '{}, "other": {}']);
  expect(embedded.words).toEqual(["accept", "left out"]);
  expect(embedded.requests.map((request) => request.body)).toEqual([`{"vc":{"0":${input}}}`]);
});

test.for([
  [{ rejectStatus: [401, 429] }, "no verdict"],
  [{ rejectStatus: [503] }, "no verdict"],
  [{ rejectStatus: [200] }, "both accept and reject"],
  [{ acceptStatus: [204] }, "goes with --reject-status"],
  [{ verdictMember: "ok", rejectValue: ["true"] }, "both accept and reject"],
  [{ acceptValue: ["ok"] }, "go with --verdict-member"],
  [{ credentialHeader: "Authorization: Bearer s3cret" }, "needs a form such as"],
  [{ credentialHeader: "Authorization", headers: { authorization: "s3cret" } }, "both set Authorization"],
  [{ credentialHeader: "X-Token", credentialMember: "token" }, "choose one"],
  [{ credentialMember: "/a/b", body: '{"a":"s3cret"}' }, "no placeholder for /a/b"],
  [{ credentialMember: "a", body: "s3cret" }, "needs a JSON object"],
  [{ body: "{}" }, "--body goes with"],
  [{ method: "GET" }, "sends no body"],
  [{ headers: { "content-length": "5" } }, "cannot set"],
])("%j is refused, and no secret is repeated", ([spec, message]) => {
  const start = () => createTestVerifier({ url: "http://127.0.0.1:1/", ...spec });
  expect(start).toThrow(message);
  expect(start).not.toThrow("s3cret");
});
