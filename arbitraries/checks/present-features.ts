import type { PresentRule } from "../../oracles/checks/present.js";
import { getLastToken } from "../../oracles/json/pointer.js";
import { defineFeature, type Feature } from "../feature.js";
import { createShapeFeatures } from "../json/shape-features.js";
import { type Plan, setInBody } from "../plan.js";
import { createDecoyFeature, type Decoys } from "./decoys.js";
import type { MemberInfo } from "./equals-features.js";

export interface PresentOptions {
  /** The contract has a feature for a null value already. */
  coversNull: boolean;
  /** Neither a sample nor a specification says what the member holds. */
  takesAnyString: boolean;
}

export function createPresentFeatures<P extends Plan>(
  { check, at }: PresentRule,
  { name, clause }: MemberInfo,
  decoys: Decoys<P>,
  { coversNull, takesAnyString }: PresentOptions,
): Feature<P>[] {
  const member = getLastToken(at);
  const [missing] = createShapeFeatures<P>({
    name,
    subject: member,
    violatedCheck: check,
    clause,
    pointers: [at],
    apply: ({ body }, edit) => edit(body, at),
  }) as [Feature<P>];
  return [
    { ...missing, hint: `Require ${member} under its exact name. Most libraries check a claim only if it is present.` },
    createDecoyFeature(decoys, {
      name: `${name}-only-as-decoy`,
      violatedCheck: check,
      what: `that has ${member} only where it does not count`,
      clause,
      at,
      violate: setInBody(at, undefined),
      specialCaseOf: missing.name,
    }),
    defineFeature<P>({
      name: `${name}-empty`,
      isApplicable: takesAnyString,
      isStandalone: true,
      check,
      what: `whose ${member} is an empty string`,
      clause,
      hint: `Test ${member} for presence, not for truthiness.`,
      edit: setInBody(at, ""),
    }),
    defineFeature<P>({
      name: `${name}-null`,
      isApplicable: !coversNull,
      check,
      open: true,
      what: `whose ${member} is null`,
      clause: "Open: null as a required member",
      edit: setInBody(at, null),
    }),
  ];
}
