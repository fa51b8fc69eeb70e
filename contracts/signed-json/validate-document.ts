import { isDeepStrictEqual } from "node:util";
import memoize from "memoize";
import {
  ANY_SHAPE,
  createPredicateShape,
  createSampleShape,
  type Shape,
  type Variations,
} from "../../oracles/checks/sample.js";
import { getSignedBytes, getSignedBytesWithExactNumbers } from "../../oracles/envelopes/signed-json.js";
import {
  getAtPointer,
  getParentPointer,
  isWithin,
  type Pointer,
  withValueAtPointer,
} from "../../oracles/json/pointer.js";
import { isString, type JsonObject } from "../../oracles/json/value.js";
import type { ValidationContext } from "../../oracles/validation-context.js";
import type { NamedKey } from "../contract-keys.js";
import { findSigner } from "../parts/find-signer.js";
import { hasNonIntegerToken } from "./dialect.js";
import { encodeDigest } from "./key-members.js";
import type { ProfileFormat } from "./profile-format.js";

const SIGNATURE = "signature";

/** Checks the syntax, the signature and the key, and records where a document differs from the sample. */
export function createDocumentValidator(
  format: ProfileFormat,
): (context: ValidationContext, input: string) => JsonObject | undefined {
  const {
    profile,
    refinements,
    trusted,
    keyMembers: { declared },
    signing,
  } = format;
  const { signature, derived = [], canonical = {} } = profile;
  const rule = { check: SIGNATURE, algorithm: format.keys.algorithm, codec: format.signatureCodec };
  const keyPointers = format.keyMembers.members.map(({ at }) => at);
  const variations: Variations = {
    shapes: new Map([
      ...format.reservedPointers
        .filter((at) => !keyPointers.includes(at))
        .map((at): [Pointer, Shape] => [at, ANY_SHAPE]),
      ...format.text.map((at): [Pointer, Shape] => [
        at,
        createPredicateShape((value) => isString(value) && value !== ""),
      ]),
    ]),
    free: new Map(format.free.map((at) => [at, refinements.isFreeName ?? (() => true)])),
  };
  const getExpectedDocument = memoize((key: NamedKey) => {
    const document = format.createSample(key);
    return {
      shape: createSampleShape(document, variations),
      declaredValue: declared && getAtPointer(document, declared.at),
    };
  });

  function getMismatchId(
    context: ValidationContext,
    document: JsonObject,
    pointer: Pointer,
    isUnknown: boolean,
  ): string {
    const id = refinements.getMismatchId?.(document, pointer, context.getClockRange());
    if (id !== undefined) return id;
    if (keyPointers.some((at) => isWithin(pointer, at))) return "key-misnamed";
    return isUnknown || format.isSigned(pointer) ? "differs-from-sample" : "unsigned-member-changed";
  }

  function checkSignature(context: ValidationContext, document: JsonObject): undefined {
    const covered = getSignedBytes(signing, document);
    context.canonical = covered?.text ?? null;
    const text = getAtPointer(document, signature.at);
    if (!isString(text)) return context.fail(SIGNATURE, `${signature.at} is missing or not a string`);
    if (!covered)
      return context.fail(
        SIGNATURE,
        "the signed part is missing, or holds a lone surrogate or a number that overflows",
      );
    const isInDialect =
      !canonical.numbers && !canonical.text
        ? true
        : format.supportsValue(signing.getSignedPart(document) ?? null) &&
          !(canonical.numbers && hasNonIntegerToken(context.source?.text ?? ""));
    if (!isInDialect) context.addOptionalAcceptance("a number or a string that the format's dialect does not cover");

    const declaredValue = declared && getAtPointer(document, declared.at);
    const named =
      declared && trusted.find((key) => isDeepStrictEqual(getExpectedDocument(key).declaredValue, declaredValue));
    const candidates = named ? [named, ...trusted.filter((key) => key !== named)] : trusted;
    const signer = findSigner(context, rule, candidates, text, covered.message);
    if (signer) {
      if (declared && signer !== named && !declared.codec.read(declaredValue)?.equals(signer.key))
        context.addOptionalRejection("key", "a trusted key signed, but another is declared", "key-misnamed");
      const { shape } = getExpectedDocument(signer);
      const addMismatch = (pointer: Pointer, isUnknown = false) =>
        context.addOptionalAcceptance(
          `${pointer} differs from the sample`,
          getMismatchId(context, document, pointer, isUnknown),
        );
      // An expectation may accept one mismatch, which must not hide another.
      const mismatch = shape(document, context.options.expectations && addMismatch);
      if (mismatch !== null) addMismatch(mismatch);
      for (const digest of derived.filter(({ of }) => of !== "key")) {
        if (
          getAtPointer(document, digest.at) !==
          encodeDigest(digest.of === "message" ? covered.message : covered.text, digest)
        )
          context.addOptionalRejection(SIGNATURE, `${digest.at} is not the right digest`);
      }
      return undefined;
    }

    const key = named ? undefined : declared?.codec.read(declaredValue);
    if (key && findSigner(context, rule, [{ key }], text, covered.message))
      return context.fail("key", "the declared key signed, but is not trusted");
    const exact = context.source && getSignedBytesWithExactNumbers(signing, context.source)?.message;
    if (!isInDialect || (exact && findSigner(context, rule, trusted, text, exact))) {
      return context.addOptionalRejection(
        SIGNATURE,
        "the signature may cover a value as it is serialised, not as RFC 8785 writes it",
      );
    }
    return context.fail(SIGNATURE, "no trusted key signed these bytes");
  }

  return (context, input) => {
    let document = context.object(input, "the credential", "syntax");
    if (!document) return undefined;
    const set = refinements.mayHaveSignatureSet && getAtPointer(document, getParentPointer(signature.at));
    if (Array.isArray(set)) {
      // An accepted set must still verify, which is decided only for a set of one.
      const isAccepted = context.getExpectedVerdict("odd-proof") === "accept";
      context.addOptionalRejection(
        SIGNATURE,
        "a set of signatures",
        isAccepted && set.length !== 1 ? undefined : "odd-proof",
      );
      if (!isAccepted || set.length !== 1) return undefined;
      document = withValueAtPointer(document, getParentPointer(signature.at), set[0]) as JsonObject;
    }
    checkSignature(context, document);
    return document;
  };
}
