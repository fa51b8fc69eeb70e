import { hash } from "node:crypto";
import type { Recipe, Step } from "../../arbitraries/recipe.js";
import { omitInput } from "../../corpus/finding-requests.js";
import type { Contract } from "../../generators/contract.js";
import { getPrimer } from "../../generators/request.js";
import { type BuiltCase, buildCase } from "../../generators/test-case.js";
import { listDifferences, markDifference } from "./differences.js";

/**
 * The members of a finding that derive from the signed bytes of its case.
 * @param isCause Whether the failure needs a step. The other steps give the valid case that the input is compared with.
 * @param isPair Whether the finding is an `unsigned-check`, whose input is compared with its primer.
 */
export function getSignedMembers(
  contract: Contract,
  { testCase, judgement }: BuiltCase,
  isCause: (step: Step) => boolean,
  isPair: boolean,
) {
  const { request, recipe } = testCase;
  const { input } = request;
  const primer = getPrimer(testCase);
  const valid = buildCase(contract, { ...recipe, steps: recipe.steps.filter((step) => !isCause(step)) });
  // An edit after signing is compared with the credential as it was signed.
  const untamperedRecipe: Recipe = { ...recipe, variation: { ...recipe.variation, isUntampered: true } };
  const untampered = buildCase(contract, untamperedRecipe).testCase;
  const original = untampered.expected.accept && untampered.request.input !== input ? untampered : valid.testCase;
  const pairInput = isPair ? primer?.input : undefined;
  const signature = contract.findSignatureStrings(input).find((text) => pairInput?.includes(text));
  const canonical = contract.canonical?.(judgement);
  return {
    ...request,
    primer: primer && { ...omitInput(primer), sha256: hash("sha256", primer.input) },
    primerInput: primer?.input,
    unsignedCheck: testCase.unsignedCheck && { ...testCase.unsignedCheck, signature },
    differences:
      input === "" && request.delivery ? [] : listDifferences(contract, pairInput ?? original.request.input, input),
    canonical: canonical ? markDifference(contract.canonical?.(valid.judgement) ?? "", canonical) : undefined,
  };
}
