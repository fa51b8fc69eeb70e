import { hash } from "node:crypto";
import type { Step } from "../../arbitraries/recipe.js";
import { listSearchKeys } from "../../arbitraries/search/search-steps.js";
import type { Finding, FindingWithInput, Flags } from "../../corpus/finding.js";
import { omitInput } from "../../corpus/finding-requests.js";
import { type Kind, SERVICE_EXIT } from "../../corpus/kinds.js";
import { FORMAT } from "../../corpus/schema.js";
import type { Contract } from "../../generators/contract.js";
import type { VerifierRequest } from "../../generators/request.js";
import { buildCase } from "../../generators/test-case.js";
import { UNREPORTED } from "../compare.js";
import { parseServerError } from "../server-error.js";
import { getFailedCheck, getSeverity } from "../severity.js";
import type { FailureCondition } from "./conditions/experiment.js";
import type { Failing } from "./minimize.js";
import { getSignedMembers } from "./signed-members.js";

export interface Diagnosis extends Failing {
  /** The steps that the failure needs. Absent for a case that has not been shrunk. */
  needed?: readonly Step[];
  /** It is saved before it is shrunk, in case the run ends. */
  isDraft?: boolean;
  byChance?: boolean;
  conditions?: readonly FailureCondition[] | undefined;
  calls?: number;
  repeats?: Finding["repeats"];
  /** For a race: the calls that it needs in flight. */
  race?: Finding["overlap"];
}

const KEEP_PROTOCOL =
  "The checks may be right. Fix how the answer is given, so that it keeps the runner's protocol here too.";

const ANY_ORDER = "The answer changes with the order, so parse the whole text, and assume no order in what you search.";

const RETURN_SIGNED_CLAIMS =
  "Return each claim as the verified payload has it: the last of duplicates, under its exact name, and not trimmed, converted or cached.";

const CATCH_ERRORS =
  "Catch the error that its stderr shows, in callbacks and promises too, and answer with a rejection.";

const MAP_ERRORS =
  "Find the error behind this response in the server's log. Accept a valid credential, and reject any other with a status such as 401.";

const SHARED_LIMIT =
  "Look for a limit that all clients share, such as on key set requests. Invalid credentials must not exhaust it for valid ones.";

/** A hint that replaces the feature's own, which concerns the verdict. */
function getKindHint(kind: Kind, { failure: { symptoms, problem }, conditions = [] }: Diagnosis): string | undefined {
  if (parseServerError(problem))
    return conditions.some(({ aspect }) => aspect === "server-state") ? SHARED_LIMIT : MAP_ERRORS;
  if (symptoms.includes(SERVICE_EXIT)) return CATCH_ERRORS;
  return kind === "bad-answer" ? KEEP_PROTOCOL : kind === "wrong-claims" ? RETURN_SIGNED_CLAIMS : undefined;
}

const computeId = (...parts: unknown[]) => hash("sha256", JSON.stringify(parts)).slice(0, 12);

export const getFlakyId = (contract: Contract): string => computeId(contract.name, "flaky");

export const getRaceId = (contract: Contract): string => computeId(contract.name, "race");

const listFeatureNames = (steps: readonly Step[]) => [...new Set(steps.map(({ feature }) => feature))].sort();

export function getFindingId(contract: Contract, { failure, needed, repeats, race, recipe }: Diagnosis): string {
  if (race) return getRaceId(contract);
  if (repeats) return getFlakyId(contract);
  // An unshrunk case must never replace a shrunk finding.
  if (!needed) return computeId(contract.name, failure.kind, recipe);
  // One exemption can undo several checks, so the violation beside a search step is no part of the id.
  const searchKeys = listSearchKeys(contract.catalog, needed);
  if (searchKeys.length > 0) return computeId(contract.name, failure.kind, failure.symptoms, searchKeys);
  return computeId(contract.name, failure.kind, failure.symptoms, listFeatureNames(needed));
}

export const VERBS: Record<Exclude<Kind, "flaky" | "race" | "wrong-stage">, string> = {
  "wrong-accept": "accepts",
  "unsigned-check": "lets anyone undo a check: accepts",
  "wrong-claims": "returns other claims than the signed ones for",
  "untrusted-fetch": "sends a request to a URL from",
  "wrong-reject": "rejects",
  crash: "crashes on",
  timeout: "hangs on",
  "bad-answer": "gives no usable answer to",
};

/** With several steps, it is unknown which step's description a condition overrides. */
const getMessageOverride = ({ needed, conditions }: Diagnosis) =>
  needed?.length === 1 ? conditions?.find(({ messageOverride }) => messageOverride)?.messageOverride : undefined;

/** Completes the phrase "a credential …". */
function describeStep({ catalog }: Contract, step: Step, diagnosis: Diagnosis): string {
  const shown = getMessageOverride(diagnosis)?.what;
  if (shown) return shown;
  const feature = catalog.get(step.feature);
  const label = feature.label(step);
  const { what } = feature.getMessageOverride?.(step) ?? feature;
  return label ? `${what} (${label})` : what;
}

function describeSubject(contract: Contract, noun: string, diagnosis: Diagnosis): string {
  const { needed, byChance, conditions = [] } = diagnosis;
  if (!needed) return `a ${noun} (not shrunk)`;
  const words = [...new Set(needed.map((step) => describeStep(contract, step, diagnosis)))].join(", ");
  const clauses = conditions.flatMap(({ clause }) => clause ?? []).join(", and ");
  const [dependingOn] = conditions.flatMap((condition) => condition.dependingOn ?? []);
  if (byChance && !clauses)
    return `some ${noun}s, depending on ${dependingOn ?? "their signature, id or length"}${words && `: one ${words}`}`;
  const subject = words || byChance ? `a ${noun} ${words}`.trimEnd() : `even the simplest valid ${contract.noun}`;
  return clauses ? `${subject}${byChance && !words ? "" : ","} ${clauses}` : subject;
}

function buildTitle(contract: Contract, kind: Kind, diagnosis: Diagnosis): string {
  const { noun, answers } = contract;
  if (kind === "race") return `gets a ${noun} right alone, but not while other calls are in flight`;
  if (kind === "flaky") return `does not always give the same answer to the same ${noun}`;
  if (diagnosis.failure.symptoms.includes(UNREPORTED)) return `does not report its ${answers.detailName} in full`;
  if (kind === "wrong-reject" && diagnosis.needed?.some(({ feature }) => contract.catalog.get(feature).mustMatchPrimer))
    return `rejects ${describeSubject(contract, noun, diagnosis)}, though it accepts the same in another order`;
  const { symptoms, problem } = diagnosis.failure;
  const status = parseServerError(problem)?.status;
  if (status || symptoms.includes(SERVICE_EXIT))
    return `${status ? `answers ${status} to` : "exits on"} ${describeSubject(contract, noun, diagnosis)}`;
  const verb = kind === "wrong-stage" ? `reports the wrong ${answers.detailName} for` : VERBS[kind];
  return `${verb} ${describeSubject(contract, kind === "wrong-reject" ? `valid ${noun}` : noun, diagnosis)}`;
}

function buildExplanations(contract: Contract, diagnosis: Diagnosis, kind: Kind): Finding["explanations"] {
  const { needed = [], byChance, failure, conditions = [] } = diagnosis;
  const createExplanation = (what: string, clause: string, hint: string) => [{ feature: "", what, clause, hint }];
  if (kind === "race") {
    return createExplanation(
      "the failure needs calls that overlap",
      "An answer depends on the input alone",
      "Look for a variable, a buffer or a cache that calls share, and that is written before an `await` and read after it.",
    );
  }
  if (kind === "flaky") {
    return createExplanation(
      "the failure does not repeat every time",
      "An answer depends on the input alone",
      "Look for state that outlives a call, races and randomness.",
    );
  }
  if (failure.symptoms.includes(UNREPORTED)) {
    return createExplanation(
      "the answer is right but incomplete",
      "--require-stages asks for the full level",
      "Run and report every check, also after one has failed.",
    );
  }
  if (needed.length === 0 && byChance) {
    return createExplanation(
      `nothing but its ${conditions.find(({ matters }) => matters)?.aspect ?? "signature, its id and its length"} sets it apart`,
      "A signature is any bytes that verify",
      "Look for lost leading zeros, bytes read as signed or as text, and base64 with the wrong alphabet or padding.",
    );
  }
  if (needed.length === 0 && kind === "wrong-reject") {
    return createExplanation(
      "nothing is unusual about it",
      `A ${contract.noun} that passes every check is accepted`,
      `Likely causes: ${contract.baselineRejectionHint}`,
    );
  }
  const needsAnOrder = conditions.some(({ aspect, matters }) => aspect === "order" && matters);
  return needed.map((step) => {
    const feature = contract.catalog.get(step.feature);
    const { name, clause } = feature;
    const hint = getMessageOverride(diagnosis)?.hint ?? (feature.getMessageOverride?.(step) ?? feature).hint;
    return {
      feature: name,
      what: `a ${contract.noun} ${describeStep(contract, step, diagnosis)}`,
      clause,
      hint: getKindHint(kind, diagnosis) ?? (needsAnOrder ? `${hint} ${ANY_ORDER}` : hint),
    };
  });
}

/** The run context in which a failure occurred. */
export interface FindingContext {
  flags: Flags;
  first: Finding["first"];
  control: VerifierRequest | undefined;
}

/** Builds a finding without its extent. Returns null if the second witness disagrees with the oracle. */
export async function buildFinding(
  contract: Contract,
  diagnosis: Diagnosis,
  { flags, first, control }: FindingContext,
): Promise<FindingWithInput | null> {
  const { failure, observed, needed, repeats } = diagnosis;
  const recipe = {
    ...diagnosis.recipe,
    serial: failure.serial ?? diagnosis.recipe.serial,
    now: failure.signedAt ?? diagnosis.recipe.now,
  };
  const built = buildCase(contract, recipe, true);
  const { testCase, judgement } = built;
  const { input } = testCase.request;
  const witness = await contract.witness(input, judgement);
  if (witness === "disputes") return null;

  const isCause = ({ feature }: Step) => !needed || needed.some((step) => step.feature === feature);
  const { canonical, ...signedMembers } = getSignedMembers(contract, built, isCause, failure.kind === "unsigned-check");
  const kind = diagnosis.race ? "race" : repeats ? "flaky" : failure.kind;
  const steps = [...(needed ?? recipe.steps)];
  const isAboutBytes =
    kind === "wrong-reject" || needed?.some((step) => contract.catalog.traits(step).includes("extension"));
  return {
    format: FORMAT,
    id: getFindingId(contract, diagnosis),
    contract: contract.name,
    description: contract.description,
    kind,
    status: "open",
    severity: getSeverity(contract, failure.kind, steps, failure.symptoms),
    check: needed && getFailedCheck(contract, needed, failure.symptoms),
    title: buildTitle(contract, kind, diagnosis),
    features: listFeatureNames(steps),
    symptoms: failure.symptoms,
    steps,
    shrunk: needed !== undefined,
    draft: diagnosis.isDraft,
    recipe: { serial: recipe.serial, steps: [...recipe.steps], variation: recipe.variation },
    extent: repeats && { variants: [], rates: [{ kind: failure.kind, failures: 1, cases: first.index + 1 }] },
    byChance: diagnosis.byChance ?? false,
    conditions: diagnosis.conditions?.map(({ aspect, matters, words }) => ({ aspect, matters, words })),
    causes: diagnosis.conditions?.find(({ causes }) => causes)?.causes,
    flags,
    sha256: hash("sha256", input),
    ...signedMembers,
    overlap: diagnosis.race,
    control: control && omitInput(control),
    mustMatchPrimer: testCase.mustMatchPrimer,
    expected: testCase.mustMatchPrimer && kind === "wrong-reject" ? { accept: true, detail: null } : testCase.expected,
    observed: {
      answer: observed,
      message: failure.message,
      claims: failure.claims,
      kind: repeats && failure.kind,
      problem: failure.problem,
      stderr: failure.stderr || undefined,
    },
    explanations: needed || repeats ? buildExplanations(contract, diagnosis, kind) : [],
    skip: failure.problem === undefined ? needed && contract.suggestSkip(needed) : undefined,
    setting: needed && contract.suggestSetting?.(needed, kind),
    canonical: isAboutBytes ? canonical : undefined,
    repeats,
    witness,
    shrinkCalls: diagnosis.calls ?? 0,
    first,
    controlInput: control?.input,
  };
}
