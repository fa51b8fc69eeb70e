import jwt from "jsonwebtoken";
import { toVerdict } from "./verdict.mjs";

export default (token, { now, policy: { alg, issuer, audience, leeway, keys, maxAge, nonce } }) => {
  const clock = { clockTimestamp: Date.parse(now) / 1000, clockTolerance: leeway };
  const options = { algorithms: [alg], issuer, audience, maxAge, nonce, ...clock };
  return toVerdict(() => jwt.verify(token, keys[0].pem, options), jwt.JsonWebTokenError);
};
