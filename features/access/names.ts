/** The record and the audit log give these to the first token and to Muster itself. */
export const RESERVED_NAMES = ['admin', 'muster'];

/** Two names with the same key would read alike: they differ only in case, spacing, width or unseen characters. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/[\p{Default_Ignorable_Code_Point}\p{Cf}]/gu, '')
    .toUpperCase()
    .toLowerCase()
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim();
}
