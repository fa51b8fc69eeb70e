import type { KeyName } from "../../arbitraries/plan.js";

/** A test key selected for a pattern in its bytes. */
export interface KeyChoice {
  label: string;
  /** The pattern that the raw key matches, in hex. */
  hex: RegExp;
  /** The index in the key sequence at which the search starts. For a rare pattern it is the precomputed result. */
  attempt?: number;
}

export type KeyChoices = Readonly<Partial<Record<KeyName, KeyChoice>>>;

const ORDINARY: KeyChoice = { label: "an ordinary key", hex: /^/ };

/** Kept small, because the oracle tries every policy key on an invalid signature. Some keys match two patterns. */
export const TRUSTED_ED25519: KeyChoices = {
  "trusted-1": ORDINARY,
  "trusted-2": { label: "its first byte is 0x00", hex: /^00/ },
  "trusted-3": { label: "its last byte is 0x00", hex: /00$/ },
  "trusted-4": { label: "its first and last bytes are spaces", hex: /^20.*20$/, attempt: 178781 },
  "trusted-5": { label: "its first and last bytes are newlines", hex: /^0a.*0a$/, attempt: 100578 },
  "trusted-6": { label: "its first and last bytes are 0xff", hex: /^ff.*ff$/, attempt: 110046 },
  "trusted-7": { label: "its base64 begins with + or -", hex: /^f[89ab]/, attempt: 104 },
};

export const TRUSTED_P256: KeyChoices = {
  "trusted-1": ORDINARY,
  "trusted-2": { label: "its x begins with 0x00", hex: /^0400/ },
  "trusted-3": { label: "its y begins with 0x00", hex: /^04.{64}00/ },
  "trusted-4": { label: "its x and y end with 0x00", hex: /^04.{62}00.{62}00$/, attempt: 18204 },
  "trusted-5": { label: "its x begins with a space, and its y ends with a newline", hex: /^0420.*0a$/, attempt: 46249 },
  "trusted-6": { label: "its x begins with 0xff, and its y with a high bit", hex: /^04ff.{62}[89a-f]/, attempt: 319 },
  "trusted-7": { label: "its x begins with 0x04, and its y with no high bit", hex: /^0404.{62}[0-7]/, attempt: 1533 },
};

export const TRUSTED_P384: KeyChoices = {
  "trusted-1": ORDINARY,
  "trusted-2": { label: "its x begins with 0x00", hex: /^0400/, attempt: 26 },
  "trusted-3": { label: "its y begins with 0x00", hex: /^04.{96}00/, attempt: 186 },
};

/** The first byte of a coordinate holds one bit. */
export const TRUSTED_P521: KeyChoices = {
  "trusted-1": { label: "its x and y begin with 0x01", hex: /^0401.{130}01/, attempt: 1 },
  "trusted-2": { label: "its x begins with 0x00 0x00", hex: /^040000/, attempt: 225 },
  "trusted-3": { label: "its y begins with 0x00 0x00", hex: /^04.{132}0000/, attempt: 254 },
};

export const TRUSTED_SECP256K1: KeyChoices = {
  "trusted-1": ORDINARY,
  "trusted-2": { label: "its x begins with 0x00", hex: /^0400/, attempt: 29 },
  "trusted-3": { label: "its y begins with 0x00", hex: /^04.{64}00/, attempt: 161 },
};

/** For a contract whose input declares its key. No policy trusts these keys. */
export const CHOSEN_ED25519: KeyChoices = {
  "chosen-1": { label: "its first byte is 0x00", hex: /^00/, attempt: 647 },
  "chosen-2": { label: "its last byte is 0x00", hex: /00$/, attempt: 483 },
  "chosen-3": { label: "its first byte is 0xff", hex: /^ff/, attempt: 246 },
  "chosen-4": { label: "its last byte is 0xff", hex: /ff$/, attempt: 2 },
  "chosen-5": { label: "its first byte is a space", hex: /^20/, attempt: 558 },
  "chosen-6": { label: "its last byte is a space", hex: /20$/, attempt: 133 },
  "chosen-7": { label: "its first byte is a newline", hex: /^0a/, attempt: 44 },
  "chosen-8": { label: "its last byte is a newline", hex: /0a$/, attempt: 380 },
  "chosen-9": { label: "its first byte is a tab", hex: /^09/, attempt: 350 },
  "chosen-10": { label: "its last byte is a carriage return", hex: /0d$/, attempt: 59 },
  "chosen-11": { label: "its first byte is 0x80", hex: /^80/, attempt: 215 },
  "chosen-12": { label: "its last byte is 0x80", hex: /80$/, attempt: 318 },
  "chosen-13": { label: "its first byte is 0x30, as in DER", hex: /^30/, attempt: 281 },
  "chosen-14": { label: "its first byte is 0x04, as in a point of SEC 1", hex: /^04/, attempt: 10 },
  "chosen-15": { label: "its base64 begins with + or -", hex: /^f[89ab]/, attempt: 31 },
  "chosen-16": { label: "its first two bytes are 0x00", hex: /^0000/, attempt: 48729 },
  "chosen-17": { label: "its last two bytes are 0x00", hex: /0000$/, attempt: 121719 },
  "chosen-18": { label: "it begins with 0xed 0x01, as a multikey does", hex: /^ed01/, attempt: 39578 },
  "chosen-19": { label: "its first byte is a brace, as in a JWK", hex: /^7b/, attempt: 6 },
};

export function hasChosenBytes(key: Buffer): boolean {
  const hex = key.toString("hex");
  return Object.values(CHOSEN_ED25519).some((choice) => choice?.hex.test(hex));
}

export const getKeyLabels = (choices: KeyChoices): Partial<Record<KeyName, string>> =>
  Object.fromEntries(Object.entries(choices).map(([name, choice]) => [name, choice?.label]));

/** The variants of a feature that cycles through `CHOSEN_ED25519`. */
export const CHOSEN_KEY_NAMES: Readonly<Record<string, KeyName>> = Object.fromEntries(
  Object.entries(getKeyLabels(CHOSEN_ED25519)).map(([name, label]) => [label, name]),
);
