/** A word that can be a member's name, a value, or both. */
export interface Token {
  name?: string;
  value?: string | number | boolean;
}

/** Tokens in source order, so that neighbors can be combined. */
export interface Dictionary {
  /** From the user's own files. */
  own: readonly Token[];
  /** From installed packages. */
  dependencies: readonly Token[];
}

const MAX_WORD_LENGTH = 200;
const MAX_NAME_LENGTH = 80;
/** Control characters, lone surrogates and noncharacters, one of which marks raw JSON in a plan. */
const UNUSABLE_CHARACTER = /[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/u;

/** A string is a value, and also a name unless it has white space. Undefined if it cannot be either. */
export function createStringToken(text: string): Token | undefined {
  if (text === "" || text.length > MAX_WORD_LENGTH || UNUSABLE_CHARACTER.test(text)) return undefined;
  return text.length > MAX_NAME_LENGTH || /\s/.test(text) ? { value: text } : { name: text, value: text };
}
