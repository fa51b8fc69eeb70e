import { hash } from "node:crypto";
import memoize from "memoize";
import { describe, expect, test } from "vitest";
import { listOpenInputs, listOpenVariants } from "../../arbitraries/open-inputs.ts";
import { createStep } from "../../arbitraries/recipe.ts";
import { BUILT_IN_NAMES } from "../../contracts/build-contract.ts";
import { buildCase, createRecipe } from "../../generators/test-case.ts";
import { openContract } from "../../index.ts";
import { generateVariantSteps, getProfilePath } from "../support/contracts.js";
import { expectAll } from "../support/expecting-verifier.js";

/** Variants that their own id does not decide, as patterns of "contract id=verdict: label", with the reason. */
const UNDECIDED = [
  [/^oidc-id-token azp=accept: .*another audience/, "The token has other-audiences too"],
  [/^badge duplicate-members=accept: [0246]$/, "Only the first of the two values is valid"],
  [/(expired|too-old)-within-leeway=accept: by 300 s/, "The end of the leeway is a bound, on which libraries differ"],
  [/fraction-rounds-up=accept: .* in 9999/, "The time is also beyond the range that the format decides"],
  [/^a2a-card odd-header=.*media type/, "Where the baseline's typ is not JWT, application/jwt is other-typ"],
  [/^a2a-card signed-pruned=accept: a map entry/, "The pruned entry is a scheme, so it is unsigned-security too"],
];

/** Variants that have the construct of another id, as patterns of "contract id=verdict: own id, label". */
const OVERLAPPING = [
  /^oidc-id-token other-audiences=reject: azp, .*another audience/,
  /^a2a-card other-typ=.*: odd-header, typ as a media type/,
  /^a2a-card unsigned-security=.*: signed-pruned, a map entry/,
  /^a2a-card signed-pruned=reject: unsigned-security,/,
];

/** These features write the expiry last, which removes the violation. */
const REPLACES_EXPIRY = /^badge (loose-time|other-shape) \d+ expired$/;

const RULES = { require: ["tid"], scope: ["read"], typ: "at+jwt", maxAge: "1h", alg: "PS256" };

describe.each([...BUILT_IN_NAMES, getProfilePath("receipt")].map((choice) => [choice, {}]).concat([["jwt", RULES]]))(
  "%s %j",
  (choice, settings) => {
    const openWith = (verdicts) =>
      openContract(choice, {
        ...(/jwt|a2a|oauth|oidc/.test(choice) && { alg: "EdDSA" }),
        ...settings,
        expect: verdicts,
      });
    const contract = openWith({});
    const { name, catalog } = contract;
    const ids = listOpenInputs(catalog).map(({ id }) => id);
    const listIds = (verdict) => ids.filter((id) => !(id === "odd-key" && verdict === "accept"));
    const verify = memoize(contract.keys.algorithm.verify, {
      cacheKey: ([{ signature, key, message }]) => hash("sha256", Buffer.concat([signature, key, message])),
    });
    const openVariants = listOpenVariants(catalog.features).filter(({ feature, variant }) =>
      catalog.allows(createStep(feature.name, variant)),
    );
    const build = (...steps) => buildCase(contract, createRecipe(steps));

    test("each id decides its own variants, and no others", () => {
      const variants = openVariants.map(({ feature, variant, id }) => {
        // Only this pick makes the last duplicate the valid one, which is what an acceptance covers.
        const step = createStep(feature.name, variant, ...(id === "duplicate-members" ? [1] : []));
        return {
          id,
          isCostly: feature.isCostly(step),
          label: feature.label(step) ?? variant,
          signed: build(step).signed,
        };
      });
      const wrong = [];
      for (const verdict of ["accept", "reject"]) {
        for (const id of listIds(verdict)) {
          const decided = openWith({ [id]: verdict });
          const prefix = `${name} ${id}=${verdict}`;
          const ownCount = variants.filter((variant) => variant.id === id).length;
          expect(
            decided.catalog.listVariants(decided.catalog.get(`expect-${id}`)).length,
            prefix,
          ).toBeGreaterThanOrEqual(ownCount);
          expect(listOpenInputs(decided.catalog).map((input) => input.id)).toEqual(ids.filter((other) => other !== id));
          for (const variant of variants) {
            const isOwn = variant.id === id;
            if (variant.isCostly && !isOwn) continue;
            const { accept } = decided.judge(variant.signed, verify).expected;
            if (accept === (isOwn ? verdict === "accept" : null)) continue;
            const line = isOwn ? `${prefix}: ${variant.label}` : `${prefix}: ${variant.id}, ${variant.label}`;
            const isListed = isOwn
              ? accept === null && UNDECIDED.some(([pattern]) => pattern.test(line))
              : accept === (verdict === "accept") && OVERLAPPING.some((pattern) => pattern.test(line));
            if (!isListed) wrong.push(`${line} gives ${accept}`);
          }
        }
      }
      expect(wrong).toEqual([]);
    });

    test("no expectation changes the verdict on a decided variant", () => {
      const decided = ["accept", "reject"].map((verdict) => openWith(expectAll(listIds(verdict), verdict)));
      for (const { feature, step } of generateVariantSteps(contract)) {
        if (feature.open || feature.isCostly(step)) continue;
        const { signed, judgement } = build(step);
        for (const other of decided)
          expect(other.judge(signed, verify).expected.accept, `${feature.name} ${step.variant}`).toBe(
            judgement.expected.accept,
          );
      }
    });

    test("no accepted open input excuses a violation", () => {
      const accepting = openWith(expectAll(listIds("accept"), "accept"));
      const excused = openVariants
        .filter(({ variant }) => variant < 8)
        .flatMap(({ feature, variant }) =>
          catalog.minimalViolations
            .filter(
              (violation) =>
                accepting.judge(build(createStep(feature.name, variant), violation).signed).expected.accept,
            )
            .map((violation) => `${name} ${feature.name} ${variant} ${violation.feature}`),
        );
      expect(excused.filter((line) => !REPLACES_EXPIRY.test(line))).toEqual([]);
    });
  },
);
