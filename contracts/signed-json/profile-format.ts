import type { KeyName, PlanSetup } from "../../arbitraries/plan.js";
import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { createDocumentFormat } from "../../arbitraries/signed-json/document-format.js";
import { type DocumentFormat, DocumentPlan } from "../../arbitraries/signed-json/document-plan.js";
import type { OtherMessage } from "../../arbitraries/signed-json/signed-json-plan.js";
import type { KeySet } from "../../generators/keys/key-set.js";
import type { WindowRule } from "../../oracles/checks/window.js";
import { BYTE_CODECS, type ByteCodec, withPrefix } from "../../oracles/codecs/bytes.js";
import type { ClockRange } from "../../oracles/codecs/time.js";
import type { JsonSigning } from "../../oracles/envelopes/signed-json.js";
import { createJsonSigning, getSignedBytes, isSignedPointer, omitNulls } from "../../oracles/envelopes/signed-json.js";
import { getAtPointer, isWithin, type Pointer } from "../../oracles/json/pointer.js";
import { cloneJson, type Json, type JsonObject } from "../../oracles/json/value.js";
import type { Policy } from "../../oracles/policy.js";
import { createKidGenerator, listTrustedKeys, type NamedKey } from "../contract-keys.js";
import type { Check } from "../parts/part.js";
import { listReservedMembers } from "./check-profile.js";
import { createValueFilter } from "./dialect.js";
import { createKeyMembers, encodeDigest, type KeyMembers } from "./key-members.js";
import type { Profile } from "./profile-schema.js";

/** The properties of a built-in format that a profile cannot express. */
export interface Refinements {
  noun?: string;
  signing?: JsonSigning;
  /** Members that the format's own checks set. */
  reservedPointers?: readonly Pointer[];
  /** Pointers inside the signed part whose sent values are not signed. */
  unsigned?: readonly Pointer[];
  /** The names that free objects take. By default, any. */
  isFreeName?(name: string): boolean;
  /** A missing time or status is rejected, and the instant of expiry is decided. */
  isStrict?: boolean;
  /** The signature's parent may be a list, which the oracle does not read. */
  mayHaveSignatureSet?: boolean;
  /** The id of the open input in which the member at `pointer` differs from the sample, if it has one of its own. */
  getMismatchId?(document: JsonObject, pointer: Pointer, clock: ClockRange): string | undefined;
  getKid?(key: Buffer): string;
  /** Additional wrong messages that a verifier might verify. */
  otherMessages?: Record<string, OtherMessage>;
  checks?: readonly Check<ProfilePlan>[];
  policy?(trusted: readonly NamedKey[]): Partial<Policy>;
}

/** A profile with its derived values. */
export interface ProfileFormat extends DocumentFormat {
  profile: Profile;
  refinements: Refinements;
  keys: KeySet;
  trusted: readonly NamedKey[];
  keyMembers: KeyMembers;
  signatureCodec: ByteCodec;
  /** The sample with `key` declared. */
  createSample(key: NamedKey): JsonObject;
}

export function createProfileFormat(
  profile: Profile,
  keys: KeySet,
  sourceName: string,
  refinements: Refinements,
): ProfileFormat {
  const { signed, signature, canonical = {}, free = [], text = [], keyId, publicKey } = profile;
  const keyMembers = createKeyMembers(profile, keys.algorithm, sourceName);
  const sampleKid = keyId && String(getAtPointer(profile.sample, keyId.at));
  const numbered = createKidGenerator(profile.kid ?? sampleKid);
  const trusted = listTrustedKeys(
    keys,
    publicKey !== undefined,
    (index, key) => refinements.getKid?.(key) ?? keyMembers.getKid(key) ?? numbered(index),
  );
  const createSample = (key: NamedKey) => {
    const document = cloneJson(profile.sample);
    keyMembers.declare(document, key);
    return document;
  };
  const dropsNulls = canonical.nulls === "drop";
  const asSigned = (value: Json | undefined) =>
    JSON.stringify(dropsNulls ? omitNulls({ member: value ?? null }) : { member: value });
  const isSigned = (pointer: Pointer) =>
    isSignedPointer(pointer, signed) && !refinements.unsigned?.some((ancestor) => isWithin(pointer, ancestor));

  const format = createDocumentFormat({
    sample: createSample(trusted[0] as NamedKey),
    signing: refinements.signing ?? createJsonSigning(signed, profile.message, dropsNulls),
    isSigned,
    signedNames: signed.members,
    reservedPointers: [
      ...listReservedMembers(profile).map(([, at]) => at),
      ...keyMembers.members.map(({ at }) => at),
      ...(refinements.reservedPointers ?? []),
    ],
    free,
    text,
    supportsValue: createValueFilter(canonical),
    changesSignedBytes: (item, other) => asSigned(item) !== asSigned(other),
    signsAdditionsTo: isSigned,
  });
  const signatureCodec = withPrefix(BYTE_CODECS[signature.encoding], signature.prefix);
  return { ...format, profile, refinements, keys, trusted, keyMembers, signatureCodec, createSample };
}

export class ProfilePlan extends DocumentPlan {
  constructor(
    setup: PlanSetup,
    window: WindowRule | undefined,
    override readonly format: ProfileFormat,
  ) {
    super(setup, window, format);
  }

  /** Names a key in every member that holds one, and signs with it. */
  issueWith(name: KeyName, kid?: string): void {
    const { keyMembers, refinements } = this.format;
    const key = this.publicKey(name);
    keyMembers.declare(this.body, { key, kid: kid ?? refinements.getKid?.(key) ?? keyMembers.getKid(key) ?? name });
    this.signer = name;
  }

  /** Updates the members that are digests of the current signed bytes. */
  writeDigests(): void {
    const digests = this.format.profile.derived?.filter(({ of }) => of !== "key") ?? [];
    const covered = digests.length > 0 ? getSignedBytes(this.signing, this.body) : null;
    if (!covered) return;
    for (const digest of digests)
      setAtPointer(
        this.body,
        digest.at,
        encodeDigest(digest.of === "message" ? covered.message : covered.text, digest),
      );
  }

  protected attach(signature: Buffer): void {
    this.writeDigests();
    setAtPointer(this.body, this.format.profile.signature.at, this.format.signatureCodec.write(signature));
  }
}
