import { setAtPointer } from "../../arbitraries/pointer-edits.js";
import { getAtPointer, getParentPointer, isWithin, type Pointer, parsePointer } from "../../oracles/json/pointer.js";
import { cloneJson, type Json, type JsonObject } from "../../oracles/json/value.js";
import type { InputError } from "../input-error.js";
import { createMemberError } from "../parse-with-schema.js";
import { DEFAULT_PLACEHOLDER, deriveRequiredValue, getPlaceholder, satisfiesRule } from "./baseline-values.js";
import { formatRule, type Rule } from "./rule-schema.js";

/** A member whose value the contract sets. A rule may only repeat what the contract requires, unless stated here. */
export interface ReservedMember {
  at: Pointer;
  /** The contract's check that reads it. */
  check?: string;
  /** The contract does not require it, so a `present` rule adds that requirement. */
  isOptional?: boolean;
  /** The string that `check` requires. */
  value?: string;
  /** `check` searches it for `value`, as a `contains` rule does. */
  isList?: boolean;
  /** A `contains` rule may require further items. */
  takesItems?: boolean;
  /** A sentence fragment that names the setting to use instead of a rule. */
  advice?: string;
}

export interface RuleTarget {
  /** The baseline body, before the rules apply. */
  sample: JsonObject;
  reserved?: readonly ReservedMember[];
  /** Members that the contract adds to each credential, although `sample` lacks them. */
  generated?: readonly Pointer[];
  /** Overrides the baseline value of a member that must be present, by pointer. */
  placeholders?: Readonly<Record<Pointer, Json>>;
  /** A member that the sample lacks is decided with any string, and not only with its baseline value. */
  isClaimsSet?: boolean;
  /** The reason why the contract cannot decide a rule about `at`, if it cannot. */
  findObstacle?(at: Pointer): string | undefined;
}

/** The names under which features add members. */
const EXTENSION_NAME = /^x_(?:[a-z]|filler|gen_.*)$/;

/** Creates missing ancestors as objects. Returns false if an ancestor cannot have the member. */
function setWithAncestors(root: JsonObject, at: Pointer, value: Json): boolean {
  const parent = getParentPointer(at);
  const hasParent = getAtPointer(root, parent) !== undefined || setWithAncestors(root, parent, {});
  return hasParent && setAtPointer(root, at, value);
}

/** A profile's `checks`, validated against each other and against the contract, with the baseline that satisfies them. */
export class RuleSet {
  /** The values that the rules give to members of the baseline. */
  readonly fixedValues = new Map<Pointer, Json>();
  /** The values given to members that must be present and that the sample lacks. */
  private readonly placeholders = new Map<Pointer, Json>();

  constructor(
    readonly rules: readonly Rule[] = [],
    private readonly target: RuleTarget,
    readonly sourceName: string,
  ) {
    for (const rule of rules) this.checkPointer(rule);
    const members = Map.groupBy(
      rules.filter((rule) => !this.isImplied(rule)),
      ({ at }) => at,
    );
    // Deeper members come first, because they create the ancestors that another rule may require.
    const pointers = [...members.keys()].sort((a, b) => parsePointer(b).length - parsePointer(a).length);
    const baseline = cloneJson(target.sample);
    for (const at of pointers) this.resolveMember(at, members.get(at) as [Rule, ...Rule[]], baseline);
  }

  createError(rule: Rule, cause: string, member = ""): InputError {
    const path = `checks.${this.rules.indexOf(rule)}${member && `.${member}`}`;
    return createMemberError(this.sourceName, path, `the rule that ${formatRule(rule)} ${cause}`);
  }

  /** Whether any rule concerns the member at `at`. */
  governs(at: Pointer): boolean {
    return this.rules.some((rule) => isWithin(rule.at, at));
  }

  /** Whether a rule fixes the value at `at`, or that of an ancestor. */
  fixes(at: Pointer): boolean {
    return this.fixedValues.keys().some((fixed) => isWithin(at, fixed));
  }

  /** Neither a sample nor a specification says what the member at `at` holds. */
  takesAnyString(at: Pointer): boolean {
    return (
      !!this.target.isClaimsSet && parsePointer(at).length === 1 && this.placeholders.get(at) === DEFAULT_PLACEHOLDER
    );
  }

  findReserved({ at }: Rule): ReservedMember | undefined {
    return this.target.reserved?.find((member) => member.at === at);
  }

  /** Whether a check of the contract requires the same already. */
  isImplied(rule: Rule): boolean {
    const { check, isOptional, value, isList, takesItems } = this.findReserved(rule) ?? {};
    if (check === undefined) return false;
    if (rule.type === "present") return !isOptional;
    const isSameKind = rule.type === "equals" ? !takesItems : rule.type === "contains" && !!isList;
    return isSameKind && "value" in rule && rule.value === value;
  }

  /** Makes `body` satisfy every rule, and returns it. */
  applyTo(body: JsonObject): JsonObject {
    for (const [at, value] of this.fixedValues) setWithAncestors(body, at, cloneJson(value));
    for (const [at, value] of this.placeholders)
      if ((getAtPointer(body, at) ?? null) === null) setWithAncestors(body, at, cloneJson(value));
    return body;
  }

  private checkPointer(rule: Rule): void {
    const { at, type } = rule;
    if (this.isImplied(rule)) return;
    const obstacle = this.target.findObstacle?.(at);
    if (obstacle) throw this.createError(rule, `cannot be decided, since ${obstacle}`, "at");
    if (parsePointer(at).some((token) => EXTENSION_NAME.test(token)))
      throw this.createError(rule, "uses a name that is reserved for generated members", "at");

    const reserved = this.target.reserved?.find((member) => isWithin(at, member.at) || isWithin(member.at, at));
    const addsItem = type === "contains" && reserved?.takesItems;
    if (reserved && !(reserved.at === at && (type === "present" ? reserved.isOptional : addsItem))) {
      const advice = reserved.advice ? `; ${reserved.advice}` : "";
      throw this.createError(rule, `conflicts with the contract, which sets ${reserved.at}${advice}`);
    }
    const ancestor = this.rules.find((other) => other.type !== "present" && other.at !== at && isWithin(at, other.at));
    if (ancestor) throw this.createError(rule, `contradicts the rule that ${formatRule(ancestor)}`);
  }

  private resolveMember(at: Pointer, rules: [Rule, ...Rule[]], baseline: JsonObject): void {
    const [first] = rules;
    const current = getAtPointer(baseline, at);
    const valueRules = rules.filter((rule) => rule.type !== "present");
    const leading = valueRules.find(({ type }) => type === "equals") ?? valueRules[0];
    const parent = getAtPointer(baseline, getParentPointer(at));
    if (!leading && Array.isArray(parent))
      throw this.createError(first, "names an array item, whose absence cannot be generated; use contains", "at");

    let value: Json;
    if (leading) {
      const combined = leading.type === "equals" ? [leading] : valueRules.filter(({ type }) => type === leading.type);
      value = combined.reduce<Json>((result, rule) => deriveRequiredValue(rule, result), current ?? null);
      const unsatisfied = valueRules.find(
        (rule) => !satisfiesRule(value, rule) || (leading.type !== "equals" && rule.type !== leading.type),
      );
      const other = unsatisfied === leading ? (combined.at(-1) as Rule) : leading;
      if (unsatisfied) throw this.createError(unsatisfied, `contradicts the rule that ${formatRule(other)}`);
      this.fixedValues.set(at, value);
    } else if ((current ?? null) !== null || this.findReserved(first) || this.target.generated?.includes(at)) return;
    else {
      value = this.target.placeholders?.[at] ?? getPlaceholder(at);
      this.placeholders.set(at, value);
    }
    if (!setWithAncestors(baseline, at, cloneJson(value)))
      throw this.createError(first, `cannot hold, since ${getParentPointer(at)} is no object in the baseline`, "at");
  }
}
