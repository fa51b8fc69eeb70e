import { expect, test } from "vitest";
import { openDictionary } from "../../corpus/dictionary/shared-dictionary.ts";
import { runInBatches } from "../../corpus/threads/batches.ts";
import { casesTask } from "../../scorer/fuzz/scheduled-cases.ts";
import { StarvationMonitor } from "../../scorer/fuzz/starvation.ts";

const spec = { contract: { description: { extends: "badge" } }, modes: ["badge"], seed: "1" };

/** The first 3,000 cases of a shard, and how many of them this thread made. */
async function generateShard(count, needsThread, limits) {
  let own = 0;
  const run = (batch) => {
    own += batch.count;
    return casesTask.run(batch);
  };
  const cases = [];
  const workload = {
    spec,
    first: 1,
    stride: 3,
    count,
    extra: openDictionary({}, () => {}),
    batchSize: 50,
    threads: 2,
    needsThread,
  };
  for await (const batch of runInBatches({ ...casesTask, run }, { ...workload, ...limits })) {
    if (cases.push(...batch) >= 3000) break;
  }
  return { cases, isAllOwn: own === cases.length };
}

test("threads that join midway change no case and no order, and a small job gets none", async () => {
  const singleThreaded = await generateShard(Infinity, () => false);
  let asked = 0;
  const joined = await generateShard(Infinity, () => ++asked % 10 === 0);
  const small = await generateShard(3000, () => true);
  expect(singleThreaded.isAllOwn).toBe(true);
  expect(joined.isAllOwn).toBe(false);
  expect(small.isAllOwn).toBe(true);
  expect(JSON.stringify(joined.cases)).toBe(JSON.stringify(singleThreaded.cases));
});

test("a thread that has made its share is replaced, which changes no case", async () => {
  let started = 0;
  const count = () => started++;
  process.on("worker", count);
  const replaced = await generateShard(Infinity, () => true, { threads: 1, threadLifetime: 200 });
  process.off("worker", count);
  expect(started).toBeGreaterThan(1);
  expect(JSON.stringify(replaced.cases)).toBe(JSON.stringify((await generateShard(Infinity, () => false)).cases));
});

test.for([
  [100, 5],
  [90, 5],
  [50, 0],
  [0, 0],
])("a verifier that is starved at %i in 100 batches calls for %i threads in 1,000", ([percent, threads]) => {
  const monitor = new StarvationMonitor();
  const verdicts = Array.from({ length: 1000 }, (_, batch) => monitor.persists(batch % 100 < percent));
  expect(verdicts.filter(Boolean)).toHaveLength(threads);
});
