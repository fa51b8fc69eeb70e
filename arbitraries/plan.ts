import type { Bound, WindowRule } from "../oracles/checks/window.js";
import { DAY, type Instant, parseTime, roundDown, SECOND, toInstant } from "../oracles/codecs/time.js";
import type { Delivery } from "../oracles/delivery.js";
import { getAtPointer, type Pointer } from "../oracles/json/pointer.js";
import type { Json, JsonObject } from "../oracles/json/value.js";
import { setAtPointer } from "./pointer-edits.js";
import type { Recipe } from "./recipe.js";
import type { SerializationOptions } from "./serialization.js";
import { CLOCK_MARGIN, getBaselineWindow } from "./window/system-clock-window.js";

/** Unless a feature has `dependsOnClock`, a case has the same answer at every clock in this span. */
export const STABLE_FROM = toInstant(2026, 9, 11);
export const STABLE_TO = toInstant(2037, 1, 1);

/** Not midnight, so that a verifier which cuts its clock to the day shows it. */
export const DEFAULT_CLOCK = toInstant(2026, 10, 28, 12, 34, 56);

/** The range of clocks for which both bounds of the window fall within the decided years. */
export const EARLIEST_CLOCK = toInstant(1910);
export const LATEST_CLOCK = toInstant(9990);

/** How far the baseline window extends beyond the span. It ends before signed 32-bit seconds overflow. */
export const ISSUED_MARGIN = 30n * DAY;
export const EXPIRY_MARGIN = 180n * DAY;

/**
 * `primary` signs the baseline credential, and a policy may also trust the `trusted-*` keys. No policy trusts the
 * others. `chosen-*`, `foreign`, `encryption` and `rotated` are the same in every case. The last three are edge-case
 * Ed25519 points. The strings seed the keys.
 */
export type KeyName =
  | "primary"
  | `trusted-${number}`
  | `chosen-${number}`
  | "second"
  | "other"
  | "stranger"
  | "foreign"
  | "encryption"
  | "rotated"
  | "negated-primary"
  | "mixed-order"
  | "identity";

/** An alternative signing scheme for the same key: a chosen nonce, a PSS salt length, or a related JWS algorithm. */
export type Scheme = { nonce: bigint } | { saltLength: number } | RelatedAlgorithm;

export type RelatedAlgorithm = `${"ES" | "HS" | "PS" | "RS"}${256 | 384 | 512}`;

export interface PlanSetup {
  recipe: Recipe;
  /** The public key in the algorithm's raw form. For HMAC it is the secret, so no feature may embed a trusted one. */
  publicKey(name: KeyName): Buffer;
  isPrimer: boolean;
  /** Times are offsets from the recipe's clock, which is the moment at which the case is sent. */
  usesSystemClock?: boolean | undefined;
}

/** Signs `message` with the plan's signer and scheme, and applies its signature edits. */
export type Sign = (message: Buffer) => Buffer;

export type PlanEdit<P> = (plan: P) => void;

export const signAsAttacker: PlanEdit<Plan> = (plan) => {
  plan.signer = "stranger";
};

/** Sets a member of the body to a copy of `value`, or with `undefined` removes it. */
export const setInBody = (pointer: Pointer, value: Json | undefined): PlanEdit<Plan> => {
  return ({ body }) => setAtPointer(body, pointer, structuredClone(value));
};

/** The mutable description of one credential. Features edit it, and `signAndSerialize` produces the input. */
export abstract class Plan {
  readonly serial: string;
  readonly publicKey: PlanSetup["publicKey"];
  readonly isPrimer: boolean;
  readonly clockIsFixed: boolean;
  /** The minimum distance of a decided bound from the clock. It is zero unless the verifier reads the system clock. */
  readonly clockMargin: bigint;
  clock: Instant;
  /** The primer's clock, if the case sends the same credential again at a later one. */
  primerClock: Instant | undefined;
  /** The range of clocks over which the expected answer must not change. */
  span: { from: Instant; to: Instant };
  signer: KeyName = "primary";
  scheme: Scheme | undefined;
  delivery: Delivery | undefined;
  /** The generator tries new serials until the signature satisfies this predicate. */
  signaturePredicate: ((signature: Buffer) => boolean) | undefined;
  readonly signatureEdits: ((signature: Buffer, message: Buffer) => Buffer)[] = [];
  /** The instants from the last `setBound` calls, even if a feature has since overwritten the members. */
  readonly bounds: Partial<Record<Bound, Instant>> = {};
  /** Edits that run after all features and before signing. */
  readonly beforeSigning: (() => void)[] = [];
  /** Edits to the body after signing. */
  readonly afterSigning: ((body: JsonObject) => void)[] = [];
  /** Edits to the serialized input. */
  readonly textEdits: ((text: string) => string)[] = [];
  private extensions = 0;
  private readonly systemClockWindow: Record<Bound, Instant> | undefined;

  /** The JSON object that checks read: a token's payload, or the document that holds its own signature. */
  abstract readonly body: JsonObject;
  /** The serialization options of each JSON text in the input, by part name. */
  abstract readonly serializations: Readonly<Record<string, SerializationOptions>>;

  constructor(
    { recipe: { serial, now }, publicKey, isPrimer, usesSystemClock = false }: PlanSetup,
    readonly window: WindowRule | undefined,
  ) {
    const fixed = now === undefined ? undefined : parseTime(now)?.instant;
    const clock = fixed ?? DEFAULT_CLOCK;
    this.serial = serial;
    this.publicKey = publicKey;
    this.isPrimer = isPrimer;
    this.clockIsFixed = fixed !== undefined || usesSystemClock;
    this.clockMargin = usesSystemClock ? CLOCK_MARGIN : 0n;
    this.systemClockWindow = usesSystemClock ? getBaselineWindow(clock, window) : undefined;
    this.clock = clock;
    this.span = { from: STABLE_FROM, to: STABLE_TO };
    if (usesSystemClock || clock < STABLE_FROM) this.span.from = clock;
    if (usesSystemClock || clock > STABLE_TO) this.span.to = clock;
  }

  get usesSystemClock(): boolean {
    return this.systemClockWindow !== undefined;
  }

  /** Adds a signed free-form member to `part`. */
  abstract extend(value: Json, name?: string, part?: string): void;

  /** Signs the credential and returns the serialized input. */
  abstract signAndSerialize(sign: Sign): string;

  /** Writes `value` as a bound or as the clock. Does nothing if the contract has no such member. */
  writeTime(which: Bound | "clock", value: Json): void {
    const member = which === "clock" ? undefined : this.window?.[which];
    if (member) setAtPointer(this.body, member.at, value);
  }

  setBound(bound: Bound, instant: Instant): void {
    const { maxAge, [bound]: member } = this.window ?? {};
    this.bounds[bound] = instant;
    // A credential older than `maxAge` is open, and only `older-than-max-age` generates one.
    const isTooOld = bound === "issued" && maxAge !== undefined && this.clock - instant > maxAge;
    if (member)
      this.writeTime(bound, member.codec.write(isTooOld ? roundDown(this.clock - maxAge / 2n, SECOND) : instant));
    this.keepLifetime(bound, instant);
  }

  /** Moves the opposite baseline bound if `instant` passes it, so that a short window is not also reversed. */
  private keepLifetime(bound: Bound, instant: Instant): void {
    if (!this.systemClockWindow) return;
    const { issued, expires } = this.systemClockWindow;
    const other = bound === "issued" ? "expires" : "issued";
    const codec = this.window?.[other]?.codec;
    const isReversed = bound === "issued" ? instant >= expires : instant <= issued;
    const moved = bound === "issued" ? instant + (expires - issued) : instant - (expires - issued);
    if (codec && isReversed && this.hasBaselineBound(other) && moved >= codec.earliest && moved <= codec.latest)
      this.setBound(other, moved);
  }

  private hasBaselineBound(bound: Bound): boolean {
    const member = this.window?.[bound];
    return !!member && getAtPointer(this.body, member.at) === member.codec.write(this.getBaselineBound(bound));
  }

  setClock(instant: Instant): void {
    this.clock = instant;
  }

  /** Sets the clock and moves the window with it, unless the user has fixed the clock. */
  moveClock(instant: Instant): void {
    if (this.clockIsFixed) return;
    this.setClock(instant);
    this.span = { from: instant, to: instant };
    this.resetWindow();
  }

  resetWindow(): void {
    this.setBound("issued", this.getBaselineBound("issued"));
    this.setBound("expires", this.getBaselineBound("expires"));
  }

  getBaselineBound(bound: Bound): Instant {
    if (this.systemClockWindow) return this.systemClockWindow[bound];
    return bound === "issued" ? this.span.from - ISSUED_MARGIN : this.span.to + EXPIRY_MARGIN;
  }

  /**
   * Changes the signed bytes without changing their length, by widening a baseline bound by `salt` seconds. Returns
   * false if no signed baseline bound is left.
   */
  addSalt(salt: number, isSigned: (pointer: Pointer) => boolean = () => true): boolean {
    const bound = (["expires", "issued"] as const).find(
      (candidate) => this.hasBaselineBound(candidate) && isSigned(this.window?.[candidate]?.at ?? ""),
    );
    if (bound) this.setBound(bound, this.getBaselineBound(bound) + BigInt(bound === "issued" ? -salt : salt) * SECOND);
    return bound !== undefined;
  }

  /** Moves the whole window to at least 30 days before the clock. */
  expire(): void {
    this.setBound("issued", this.span.from - 90n * DAY);
    this.setBound("expires", this.span.from - 30n * DAY);
  }

  setNotBeforeInFuture(): void {
    this.setBound("issued", this.span.to + 40n * DAY);
  }

  setDelivery(members: Delivery): void {
    this.delivery = { ...this.delivery, ...members };
  }

  createExtensionName(): string {
    return `x_${(10 + this.extensions++).toString(36)}`;
  }

  protected finish(text: string): string {
    return this.textEdits.reduce((edited, edit) => edit(edited), text);
  }
}
