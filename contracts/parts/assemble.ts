import memoize from "memoize";
import type { Catalog } from "../../arbitraries/catalog.js";
import type { Severity } from "../../arbitraries/feature.js";
import { KEY_SET_FEATURES } from "../../arbitraries/jws/issuer-features.js";
import type { Plan } from "../../arbitraries/plan.js";
import { createStep, type Recipe, type Step } from "../../arbitraries/recipe.js";
import { selectSteps } from "../../arbitraries/search/sequence-features.js";
import { applyVariation } from "../../arbitraries/variation.js";
import type { Contract, ContractSource } from "../../generators/contract.js";
import {
  createCheckMode,
  createDefaultModes,
  createGeneratorFactory,
  type GeneratorFactory,
} from "../../generators/default-modes.js";
import { Keyring } from "../../generators/keys/keyring.js";
import type { Mode } from "../../generators/mode.js";
import { formatTime, getSystemTime, parseTime, SECOND } from "../../oracles/codecs/time.js";
import { crossCheckSignature } from "../../oracles/cross-check.js";
import type { Judgement } from "../../oracles/judgement.js";
import type { Policy } from "../../oracles/policy.js";
import type { Oracle } from "../../oracles/validation-context.js";
import { getSecretHint, type NamedKey, toPolicyKey } from "../contract-keys.js";
import { excludeSkipped } from "../skip-list.js";
import { checkSystemClockWindow, createExpiryProbe } from "../system-clock.js";
import { createCatalog } from "./create-catalog.js";
import { getExpectedChecks, readExpectations, validateAcceptedIds } from "./expect-setting.js";
import { mergeTables, type Parts } from "./part.js";
import { type ResponseDefinition, VERDICT_RESPONSE } from "./response-definition.js";
import { createRequestChecks, listServedKeys } from "./service-checks.js";
import { SINGLE_USE_CHECK } from "./single-use.js";

export interface Assembly<P extends Plan, Body, J extends Judgement>
  extends Parts<P, Body>,
    Pick<
      Contract,
      "name" | "noun" | "skipped" | "keys" | "baselineRejectionHint" | "suggestSetting" | "getSummaryNotes"
    > {
  source: ContractSource;
  /** The policy's keys. */
  trusted: readonly NamedKey[];
  /** The policy's members beside its name, algorithm, leeway and keys. */
  policy?: Partial<Policy>;
  /** Further members of the context that goes with every request. */
  context?: Partial<Contract["context"]>;
  /** By default, a verdict alone. */
  response?: ResponseDefinition<J>;
  /** By default, `accept`, a mode for each check, `multi-fault` and `open`. */
  createModes?(generators: GeneratorFactory, checkNames: readonly string[]): Mode[];
  /** Excludes variants from the catalog of all the parts' features. */
  refineCatalog?(catalog: Catalog<P>): Catalog<P>;
  /** The checks of an application's rules. Each gets a mode, whatever `createModes` returns. */
  ruleCheckNames?: readonly string[];
  /** By default, the contract's name and the start of `serial`. */
  deriveId?(serial: string): string;
  matchesDocument?: Contract["matchesDocument"];
}

const ROTATION_NOT_TRIED =
  "Key rotation and outages were not tried. --jwks-max-age says how long the verifier caches keys, and tries them.";
const SEVERITIES: readonly Severity[] = ["critical", "high", "low"];

function parseClock(now: string | undefined) {
  const instant = now === undefined ? getSystemTime() : parseTime(now)?.instant;
  if (instant === undefined) throw new RangeError(`the clock is not an RFC 3339 time: ${now}`);
  return instant;
}

/** A contract from an envelope and some checks. Its oracle, features and modes all follow from them. */
export function assemble<P extends Plan, Body, J extends Judgement = Judgement>(
  assembly: Assembly<P, Body, J>,
): Contract<J> {
  const { name, source, skipped, keys, envelope, suggestSetting } = assembly;
  const { deployment = {} } = source;
  const issuerChecks = envelope.createIssuerChecks?.(deployment) ?? [];
  const serviceChecks = [...issuerChecks, ...createRequestChecks<P, Body>(deployment)];
  const checks = [...assembly.checks, ...serviceChecks];
  const { response = VERDICT_RESPONSE as ResponseDefinition<J>, createModes = createDefaultModes } = assembly;
  const { deriveId = (serial: string) => `${name}-${serial.slice(0, 24)}` } = assembly;
  const { algorithm } = keys;
  const parts = [envelope, ...checks];
  const window = checks.find((check) => check.window)?.window;
  const expectations = readExpectations(source.description, window);
  const severities = { ...mergeTables(parts, (part) => part.checks), ...getExpectedChecks(expectations) };
  const suggestedSkipByFeature = mergeTables(parts, (part) => part.suggestedSkipByFeature);
  const checkNames = Object.keys(severities);
  const needsClock = !envelope.containsClock;
  const usesSystemClock = !!source.usesSystemClock && window !== undefined;
  if (usesSystemClock) checkSystemClockWindow(name, window);

  const { refineCatalog = (all) => all } = assembly;
  const complete = refineCatalog(createCatalog({ ...assembly, checks }, expectations));
  if (expectations) validateAcceptedIds(complete, expectations);
  const applicable = checks.reduce(
    (remaining, { excludes }) =>
      excludes ? remaining.without(({ feature }) => excludes(complete.get(feature))) : remaining,
    excludeSkipped(complete, checkNames, skipped, keys.hasUserKey),
  );
  const keySetProbes = KEY_SET_FEATURES.filter(({ name }) => applicable.has(name)).flatMap(({ name }) =>
    applicable.listVariants(applicable.get(name)).map((variant) => createStep(name, variant)),
  );
  const isUnscheduled = ({ feature }: Step) =>
    (usesSystemClock && !!applicable.get(feature).movesClock) ||
    keySetProbes.some((probe) => probe.feature === feature);
  const catalog = usesSystemClock || keySetProbes.length > 0 ? applicable.without(isUnscheduled) : applicable;
  const generators = createGeneratorFactory(catalog, {
    content: envelope.content,
    inclusionPercentByFeature: mergeTables(parts, (part) => part.inclusionPercentByFeature),
    contentIsOpaque: envelope.signsBytesAsSent,
  });
  const ownModes = createModes(generators, checkNames);
  const addedCheckNames = [
    ...(assembly.ruleCheckNames ?? []),
    ...Object.keys({ ...mergeTables(serviceChecks, (check) => check.checks), ...getExpectedChecks(expectations) }),
  ].filter((check) => !ownModes.some((mode) => mode.name === check));
  const modes = [...ownModes, ...addedCheckNames.map((check) => createCheckMode(generators, check))].filter(
    (mode) => mode.generators.length > 0 && !skipped.includes(mode.check ?? ""),
  );
  const ifAllowed = (feature: string): Step | undefined => [createStep(feature)].find(catalog.allows);
  const validOnlyThen = needsClock ? ifAllowed("valid-only-then") : undefined;

  const oracle: Oracle = {
    checks: checkNames,
    lastDuplicateDecides: envelope.lastDuplicateDecides ?? envelope.signsBytesAsSent,
    ...(response.getDetail && { getDetail: response.getDetail }),
    run(input, context) {
      for (const check of checks) check.judgeRequest?.(context, input);
      const body = envelope.open(context, input);
      if (body) for (const check of checks) check.judge(context, body);
    },
  };

  // Exporting keys takes longer than a small job that needs no policy.
  const getContext = memoize((): Contract["context"] => {
    const policyKeys = assembly.trusted.map((key) => toPolicyKey(keys, key));
    const leeway = Number((window?.leeway ?? 0n) / SECOND);
    const expect = expectations && { expect: Object.fromEntries(expectations.verdictById) };
    const policy = { contract: name, alg: algorithm.name, leeway, ...assembly.policy, ...expect, keys: policyKeys };
    return { contract: name, policy, ...assembly.context };
  });

  function createPlan(recipe: Recipe, isPrimer = false, { publicKey } = new Keyring(keys, recipe.serial)): P {
    const plan = envelope.createPlan({ recipe, publicKey, isPrimer, usesSystemClock }, window);
    for (const check of checks) check.prepare?.(plan);
    applicable.apply(plan, selectSteps(applicable, recipe.steps, isPrimer));
    for (const edit of plan.beforeSigning) edit();
    for (const check of checks) check.finalize?.(plan);
    if (recipe.variation) applyVariation(plan, recipe.variation);
    return plan;
  }

  return {
    name,
    noun: assembly.noun,
    baselineRejectionHint: getSecretHint(keys) + assembly.baselineRejectionHint,
    matchesDocument: assembly.matchesDocument ?? (() => false),
    mediaType: envelope.mediaType,
    parts: envelope.parts,
    findSignatureStrings: envelope.findSignatureStrings,
    answers: response.answers,
    record: response.record,
    storedExpectationSchema: response.storedExpectationSchema,
    keys,
    checks: checkNames,
    skipped,
    needsClock,
    ...(suggestSetting && { suggestSetting }),
    getSummaryNotes: (open) => [
      ...(assembly.getSummaryNotes?.(open) ?? []),
      ...(issuerChecks.length > 0 && deployment.jwksMaxAgeMs === undefined ? [ROTATION_NOT_TRIED] : []),
    ],
    keySetProbes,
    isSingleUse: checkNames.includes(SINGLE_USE_CHECK),
    extractPayload: envelope.extractPayload,
    usesSystemClock,
    expiryProbe: usesSystemClock ? createExpiryProbe(applicable.allows, createPlan) : undefined,
    description: source.description,
    source: () => source,
    canSign: !keys.hasUserKey || source.privateKey !== undefined,
    get context() {
      return getContext();
    },
    catalog: catalog as Catalog<never>,
    // Removing a skipped step, or deciding an open input, can change a case's verdict, so the mode's guarantee no longer holds.
    modes: catalog === complete && !expectations ? modes : modes.map((mode) => ({ ...mode, permits: () => true })),
    clockProbe: validOnlyThen && { validOnlyThen, validOnlyToday: ifAllowed("premature-only-then") },

    plan: (recipe) => createPlan(recipe),
    sign(recipe, keyring, isPrimer) {
      const plan = createPlan(recipe, isPrimer, keyring);
      const input = plan.signAndSerialize((message) => keyring.sign(plan, message));
      const now = needsClock ? formatTime(plan.clock) : undefined;
      return { id: deriveId(recipe.serial), input, now, delivery: plan.delivery };
    },
    judge: ({ input, now, delivery }, verify, clockRange) =>
      response.judge(oracle, input, {
        now: needsClock ? parseClock(now) : undefined,
        clockRange,
        skipped,
        expectations,
        verify,
        delivery,
        servedKeys: issuerChecks.length > 0 ? listServedKeys(keys, delivery) : undefined,
      }),
    witness: (input, judgement) => crossCheckSignature(algorithm, judgement, envelope.extractSignedBytes(input)),
    canonical: ({ canonical }) => canonical,

    suggestSkip(steps) {
      const [only, another] = new Set(steps.map(({ feature }) => feature));
      return only !== undefined && another === undefined && Object.hasOwn(suggestedSkipByFeature, only)
        ? suggestedSkipByFeature[only]
        : undefined;
    },
    getAcceptanceSeverity(steps) {
      const stepSeverities = steps.map((step) => {
        const { violatedCheck, severity, lowVariants } = catalog.get(step.feature);
        if (lowVariants?.includes(step.variant)) return "low";
        return violatedCheck && (severity ?? severities[violatedCheck(step)]);
      });
      return SEVERITIES.find((severity) => stepSeverities.includes(severity)) ?? "high";
    },
  };
}
