import * as v from "valibot";
import type { Step } from "../arbitraries/recipe.js";
import type { VerifierRequest } from "../generators/request.js";
import { KEY_SET_STATES } from "../oracles/delivery.js";
import type { Json } from "../oracles/json/value.js";
import { extentSchema } from "./extent.js";
import { FAILURE_KINDS, KINDS, SEVERITIES } from "./kinds.js";
import { count, description, detail, formatVersion, MAX_TIMEOUT_MS } from "./schema.js";
import { verifierIdentitySchema } from "./verifier-identity.js";

const texts = v.array(v.string());

export const flagsSchema = v.object({
  requireStages: v.boolean(),
  wallClock: v.boolean(),
  timeoutMs: v.pipe(v.number(), v.minValue(1), v.maxValue(MAX_TIMEOUT_MS)),
  deployment: v.optional(
    v.object({
      carrier: v.optional(v.picklist(["bearer", "field"])),
      untrustedIssuer: v.optional(v.string()),
      jwksMaxAgeMs: v.optional(v.number()),
    }),
  ),
});
export type Flags = v.InferOutput<typeof flagsSchema>;

/** The members of a request that are stored beside its input. */
const requestEntries = {
  now: v.optional(v.string()),
  delivery: v.optional(
    v.object({
      fields: v.optional(v.pipe(texts, v.readonly())),
      keySet: v.optional(v.picklist(KEY_SET_STATES)),
      untrustedPath: v.optional(v.string()),
      isRepeat: v.optional(v.boolean()),
    }),
  ),
} satisfies Record<Exclude<keyof VerifierRequest, "input">, unknown>;
const requests = v.array(v.object({ input: v.string(), ...requestEntries }));

const stepSchema: v.GenericSchema<unknown, Step> = v.object({
  feature: v.string(),
  variant: count,
  picks: v.array(count),
  value: v.exactOptional(v.custom<Json>(() => true)),
});

const conditionSchema = v.object({
  /** What was varied, such as `order`, `length` or `signature`. */
  aspect: v.string(),
  matters: v.boolean(),
  /** If `matters`, the observed condition. Otherwise it completes "it also fails with …". */
  words: v.string(),
});
export type Condition = v.InferOutput<typeof conditionSchema>;

const causeSchema = v.object({
  /** Completes "the verifier …". */
  words: v.string(),
  /** A single finding can match by accident, so the cause joins findings only if they cover all of these kinds. */
  needs: v.optional(v.array(v.picklist(KINDS))),
  /** The finding's cases would trigger this fault, but only another finding can prove that the verifier has it. */
  unproven: v.optional(v.boolean()),
  /** The valid features that this fault was observed to make the verifier reject. */
  rejects: v.optional(texts),
  /** For a general fault: how its findings are listed, and the feature of the finding that best shows it. */
  summary: v.optional(v.object({ title: v.string(), clause: v.string(), hint: v.string(), example: v.string() })),
});
export type Cause = v.InferOutput<typeof causeSchema>;

/** `finding.json`. It contains no command, and no path that is ever opened. */
export const findingSchema = v.object({
  format: formatVersion,
  id: v.pipe(v.string(), v.regex(/^[0-9a-f]{12}$/)),
  contract: v.string(),
  /** The contract and settings under which the case is evaluated on replay. */
  description,
  /** The verifier that produced the finding. Defaults to the verifier in the adjacent `run.json`. */
  verifier: v.optional(verifierIdentitySchema),
  kind: v.picklist(KINDS),
  /** `unconfirmed`: the case now passes, but that does not prove a fix. */
  status: v.picklist(["open", "fixed", "unconfirmed"]),
  /** The severity of the worst variant in the extent. Absent in format 1, where it is derived from the features. */
  severity: v.optional(v.picklist(SEVERITIES)),
  /** The check that the finding concerns, if any. */
  check: v.optional(v.string()),
  title: v.string(),
  features: texts,
  symptoms: texts,
  /** The steps that the failure needs. The extent is measured from them. */
  steps: v.optional(v.array(stepSchema)),
  /** False if the case is stored as it was first generated. */
  shrunk: v.boolean(),
  /** The run ended before shrinking finished. The next run in the directory resumes from `recipe`. */
  draft: v.optional(v.boolean()),
  /**
   * The recipe of the case, signed at the clock `now`. Unlike `steps`, it includes the steps that remove optional
   * members.
   */
  recipe: v.optional(
    v.object({
      serial: v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/)),
      steps: v.array(stepSchema),
      variation: v.optional(v.object({ salt: v.exactOptional(count) })),
    }),
  ),
  extent: v.optional(extentSchema),
  /** The failure occurs only with some signatures or ids. */
  byChance: v.boolean(),
  /** The aspects that the failure was observed to depend on, or not to depend on. */
  conditions: v.optional(v.array(conditionSchema)),
  /** Faults that would explain the finding. A report groups findings that share one. */
  causes: v.optional(v.array(causeSchema)),
  flags: flagsSchema,
  /** The digest of `case.json` when it was saved. */
  sha256: v.string(),
  ...requestEntries,
  /** Present when `primer.json` is sent first. */
  primer: v.optional(v.object({ ...requestEntries, sha256: v.optional(v.string()) })),
  /**
   * For an `unsigned-check`: the verdict on the primer that makes it a finding, and the signature that both inputs
   * share.
   */
  unsignedCheck: v.optional(v.object({ primerAccepted: v.boolean(), signature: v.optional(v.string()) })),
  /** Either verdict would be right, but the verifier accepted the primer, which differs only in order. */
  mustMatchPrimer: v.optional(v.boolean()),
  /** For a race: the concurrent requests that start before and after the case. */
  overlap: v.optional(v.object({ before: requests, after: requests })),
  /** Present when `control.json` holds a valid credential that the verifier accepted. Format 1 had none. */
  control: v.optional(v.object(requestEntries)),
  expected: v.object({ accept: v.nullable(v.boolean()), detail }),
  observed: v.object({
    answer: v.optional(v.object({ accept: v.boolean(), detail })),
    /** The `message` of the verifier's answer. */
    message: v.optional(v.string()),
    /** For `wrong-claims`: the claims that differ, with both values as JSON text, which may be truncated. */
    claims: v.optional(v.array(v.object({ name: v.string(), signed: v.string(), returned: v.string() }))),
    /** For a flaky finding: the failure kind of its stored case. */
    kind: v.optional(v.picklist(FAILURE_KINDS)),
    problem: v.optional(v.string()),
    stderr: v.optional(v.string()),
  }),
  explanations: v.array(v.object({ feature: v.string(), what: v.string(), clause: v.string(), hint: v.string() })),
  /** The `--skip` value that excludes the finding, and a sentence naming a setting that would explain it. */
  skip: v.optional(v.string()),
  setting: v.optional(v.string()),
  /** Diff lines between a valid credential (`-`) and the input (`+`). */
  differences: texts,
  /** The expected canonical text, and the range in it that differs from a valid credential's. */
  canonical: v.optional(v.object({ text: v.string(), start: v.number(), end: v.number() })),
  /** For a flaky finding: how often its stored case failed. */
  repeats: v.optional(v.object({ failures: v.number(), tries: v.number() })),
  witness: v.picklist(["confirms", "abstains"]),
  shrinkCalls: v.number(),
  first: v.object({ seed: v.string(), mode: v.string(), index: v.number(), seconds: v.number(), at: v.string() }),
});
export type Finding = v.InferOutput<typeof findingSchema>;

/** A finding with the bytes that it replays from. */
export interface FindingWithInput extends Finding {
  input: string;
  primerInput?: string | undefined;
  controlInput?: string | undefined;
}

export interface StoredFinding extends FindingWithInput {
  /** The finding's directory. */
  path: string;
}

/** The verifier rejects the baseline credential, for every id and signature. */
export const isTotalRejection = ({ kind, features, shrunk, byChance }: Finding): boolean =>
  kind === "wrong-reject" && shrunk && features.length === 0 && !byChance;
