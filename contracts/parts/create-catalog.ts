import { createCacheFeatures } from "../../arbitraries/cache-features.js";
import { Catalog } from "../../arbitraries/catalog.js";
import { addDecidedFeatures } from "../../arbitraries/decided-features.js";
import type { Feature } from "../../arbitraries/feature.js";
import type { Plan } from "../../arbitraries/plan.js";
import { createMemberFeatures } from "../../arbitraries/search/member-features.js";
import { createSecretFeature } from "../../arbitraries/search/secret-feature.js";
import { createSequenceFeatures } from "../../arbitraries/search/sequence-features.js";
import type { Expectations } from "../../oracles/expectations.js";
import { validateExpectedIds } from "./expect-setting.js";
import { mergeTables, type Parts } from "./part.js";

/** Valid features apply first, so that no later edit repairs a violation. */
const getPhase = ({ open, violatedCheck, hasPrimer }: Feature<never>) =>
  violatedCheck || hasPrimer ? 2 : open ? 1 : 0;

function renameChecks<P>(feature: Feature<P>, checkNames: Readonly<Record<string, string>>): Feature<P> {
  const { check, violatedCheck } = feature;
  if (check === undefined) return feature;
  const rename = (name: string) => checkNames[name] ?? name;
  return { ...feature, check: rename(check), violatedCheck: violatedCheck && ((step) => rename(violatedCheck(step))) };
}

/** The features of all parts, in the order in which their edits apply. */
export function createCatalog<P extends Plan, Body>(
  { envelope, checks, checkNames }: Parts<P, Body>,
  expectations?: Expectations,
): Catalog<P> {
  const parts = [envelope, ...checks];
  const { decoys, content, initialFeatures = [], finalFeatures = [] } = envelope;
  const windowCheck = checks.find((check) => check.window);
  const unsorted = new Set([
    // A move of the clock sets both bounds again, so it precedes every other edit.
    ...(windowCheck?.features(decoys) ?? []),
    ...initialFeatures,
    ...checks.filter((check) => check !== windowCheck).flatMap((check) => check.features(decoys)),
    ...content,
    ...envelope.features(mergeTables(checks, (check) => check.editsAfterSigning)),
    ...createCacheFeatures<P>(
      windowCheck?.window?.expires?.check,
      mergeTables(parts, (part) => part.cacheProbes),
      mergeTables(parts, (part) => part.appendedCacheProbes),
    ),
  ]);
  const features: Feature<P>[] = [
    ...[...unsorted].sort((a, b) => getPhase(a) - getPhase(b)),
    ...finalFeatures,
    ...createMemberFeatures(),
    createSecretFeature(),
    ...createSequenceFeatures(),
  ];
  const renamed = checkNames ? features.map((feature) => renameChecks(feature, checkNames)) : features;
  if (expectations) validateExpectedIds(renamed, expectations);
  const decided = expectations && addDecidedFeatures(renamed, expectations.verdictById);
  return new Catalog(
    decided?.features ?? renamed,
    parts.flatMap((part) => part.minimalViolations ?? []),
    parts.flatMap((part) => part.removals ?? []),
    decided?.isMoved,
  );
}
