import { BODY, createSetEdit, getEditRoot, HEADER, NEUTRAL_NAME } from "../../arbitraries/search/member-edit.js";
import { createEditStep } from "../../arbitraries/search/member-features.js";
import { parseTime } from "../../oracles/codecs/time.js";
import {
  getAtPointer,
  getChildPointer,
  getLastToken,
  getParentPointer,
  type Pointer,
  walkJson,
} from "../../oracles/json/pointer.js";
import { isObject, isString, type Json, type JsonObject } from "../../oracles/json/value.js";
import type { Contract } from "../contract.js";
import { Keyring } from "../keys/keyring.js";
import { buildCase, createRecipe } from "../test-case.js";

/** Limits the members of a large sample that the search edits. The shallowest are kept. */
const MAX_MEMBERS = 96;

/** A number from here on is taken for a time since the epoch. It is in 2001, as seconds. */
const MIN_EPOCH_TIME = 1e9;

export const isTime = (value: Json): boolean =>
  isString(value) ? Boolean(parseTime(value)) : typeof value === "number" && value >= MIN_EPOCH_TIME;

/** The members of a contract's baseline credential, and which edits of them the oracle's checks ignore. */
export class BaselineLayout {
  /** Pointers to the objects, to which members can be added. */
  readonly objects: readonly Pointer[];
  /** The members that are scalars or arrays, apart from the signature, whose encodings the tables cover. */
  readonly leaves: readonly (readonly [Pointer, Json])[];
  /** The object that takes signed extensions. */
  readonly extensionParent: Pointer;
  readonly hasHeader: boolean;
  private readonly root: JsonObject;
  private readonly isIgnoredByPointer = new Map<Pointer, boolean>();

  constructor(private readonly contract: Contract) {
    const recipe = createRecipe([]);
    const plan = contract.plan(recipe);
    const input = plan.signAndSerialize((message) => new Keyring(contract.keys, recipe.serial).sign(plan, message));
    this.root = getEditRoot(plan);
    this.hasHeader = getAtPointer(this.root, HEADER) !== undefined;
    const getDepth = ([pointer]: readonly [Pointer, Json]) => pointer.split("/").length;
    const members = [...walkJson(this.root)]
      .slice(1)
      .sort((a, b) => getDepth(a) - getDepth(b))
      .slice(0, MAX_MEMBERS);
    this.objects = members.filter(([, value]) => isObject(value)).map(([pointer]) => pointer);
    const signatures = contract.findSignatureStrings(input);
    const isSignature = (value: Json) => isString(value) && signatures.some((text) => value.includes(text));
    this.leaves = members.filter(([, value]) => !isObject(value) && !isSignature(value));

    const extended = contract.plan(recipe);
    extended.extend(1, NEUTRAL_NAME);
    const extension = walkJson(getEditRoot(extended)).find(([pointer]) => getLastToken(pointer) === NEUTRAL_NAME);
    this.extensionParent = extension ? getParentPointer(extension[0]) : BODY;
  }

  has(pointer: Pointer): boolean {
    return getAtPointer(this.root, pointer) !== undefined;
  }

  /** Whether a string can be written at `pointer` without failing a check. */
  isUnread(pointer: Pointer): boolean {
    return this.isIgnoredByPointer.getOrInsertComputed(pointer, () => this.ignoresAll([pointer]));
  }

  /**
   * The pointers of `pointers`, all in the object `parent`, that are absent and that no check reads. One member that
   * fails a check would make a verifier reject the case, whatever the others do.
   */
  selectUnread(parent: Pointer, pointers: readonly Pointer[]): Pointer[] {
    const absent = pointers.filter((pointer) => !this.has(pointer));
    if (!this.isUnread(getChildPointer(parent, NEUTRAL_NAME))) return absent;
    this.classify(absent.filter((pointer) => !this.isIgnoredByPointer.has(pointer)));
    return absent.filter((pointer) => this.isIgnoredByPointer.get(pointer));
  }

  /** Bisects `pointers`, so that a group of unread names costs one signature. */
  private classify(pointers: readonly Pointer[]): void {
    if (pointers.length === 0) return;
    const isIgnored = this.ignoresAll(pointers);
    if (isIgnored || pointers.length === 1) {
      for (const pointer of pointers) this.isIgnoredByPointer.set(pointer, isIgnored);
      return;
    }
    this.classify(pointers.slice(0, pointers.length >> 1));
    this.classify(pointers.slice(pointers.length >> 1));
  }

  private ignoresAll(pointers: readonly Pointer[]): boolean {
    const step = createEditStep(pointers.map((pointer) => createSetEdit(pointer, "a")));
    return buildCase(this.contract, { ...createRecipe([]), steps: [step] }).judgement.reference.accept;
  }
}
