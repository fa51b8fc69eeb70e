export const CARD_CLAUSES = {
  skeleton: "All four stages are decided for a card with the published skeleton",
  coverage: "The signature covers the RFC 8785 bytes of the whole card less its top-level signature",
  anchor: "The key in payload.identity.public_key must be a pinned anchor, and must have made the signature",
  status: 'The top-level status must be "active"',
  shape: "A card is rejected when a member that a stage reads is missing or of the wrong type",
  envelope: "The signature object is unsigned, so only its value counts",
} as const;
