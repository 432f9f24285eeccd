export const ADVISORY_LIMITS = {
  textLength: 4_000,
  /** An agent's first draft, and one more if that fails the policy. */
  drafts: 2,
  /** Drafts and edits together. */
  revisions: 20,
} as const;
