import type { Format } from "./format.js";
import { A2A_FORMATS } from "./formats/a2a-card.js";
import { ATC_V2 } from "./formats/atc-v2.js";
import { EDDSA_JCS_2022 } from "./formats/eddsa-jcs-2022.js";
import { LICENCE } from "./formats/licence.js";
import { MANIFEST } from "./formats/manifest.js";
import { PASSPORT } from "./formats/passport.js";
import { RECEIPT } from "./formats/receipt.js";
import { TICKET } from "./formats/ticket.js";
import { VOUCHER } from "./formats/voucher.js";

/** Made-up formats. Each has a profile, a sample and the sample's key beside it, which its verifiers never read. */
export const PROFILE_FORMATS: readonly Format[] = [PASSPORT, RECEIPT, MANIFEST, TICKET, LICENCE, VOUCHER];

export const SIGNED_JSON_FORMATS: readonly Format[] = [...PROFILE_FORMATS, ATC_V2, EDDSA_JCS_2022, ...A2A_FORMATS];
