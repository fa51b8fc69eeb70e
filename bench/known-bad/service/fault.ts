import type { Config } from "./config.js";
import { type Configuration, createConfiguration, type Settings } from "./configuration.js";
import type { Parts } from "./parts.js";

export type FindingKind = "wrong-accept" | "wrong-reject" | "wrong-claims" | "untrusted-fetch" | "crash";

/** The lenient service with one fault, which changes its answer to a decided input. */
export interface Fault extends Configuration {
  name: string;
  family: string;
  description: string;
  /** The kind of the expected finding. */
  kind: FindingKind;
  /** A second kind that the same fault causes, and that a run can report first. */
  alternativeKind?: FindingKind;
  /** Returns the parts that replace those of `correct`. It is called once, so it may hold state. */
  override(correct: Parts, config: Config): Partial<Parts>;
}

type FaultDefinition = Pick<Fault, "name" | "description" | "alternativeKind" | "override"> & {
  /** The default is `wrong-accept`. */
  kind?: FindingKind;
  /** Merged over the family's settings. */
  settings?: Settings;
};

export const defineFamily = (family: string, familySettings: Settings, definitions: FaultDefinition[]): Fault[] =>
  definitions.map(({ kind = "wrong-accept", settings, ...definition }) => ({
    ...definition,
    ...createConfiguration({ ...familySettings, ...settings }),
    family,
    kind,
  }));
