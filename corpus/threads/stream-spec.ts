import { buildContract } from "../../contracts/build-contract.js";
import type { Contract, ContractSource } from "../../generators/contract.js";
import { Schedule, type ScheduleSpec } from "../../generators/schedule.js";

/** Serializable data that determines an infinite case sequence on any thread. */
export interface StreamSpec extends ScheduleSpec {
  contract: ContractSource;
}

let latest: { key: string; schedule: Schedule } | undefined;

/** Caches the schedule, so that a thread does not rebuild it for every batch. `contract` is `spec.contract`, if already built. */
export function getSchedule(spec: StreamSpec, contract?: Contract): Schedule {
  const key = JSON.stringify(spec);
  if (latest?.key !== key) latest = { key, schedule: new Schedule(contract ?? buildContract(spec.contract), spec) };
  return latest.schedule;
}
