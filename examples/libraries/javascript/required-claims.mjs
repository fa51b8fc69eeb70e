/** The top-level claims that the policy's rules require to be present. */
export const listRequiredClaims = (checks = []) =>
  checks
    .filter(({ type, at }) => type === "present" && at.lastIndexOf("/") === 0)
    .map(({ at }) => at.slice(1).replaceAll("~1", "/").replaceAll("~0", "~"));
