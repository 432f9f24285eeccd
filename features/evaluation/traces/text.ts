/** PostgreSQL refuses a NUL, and half of a character cannot be hashed. Both become the replacement character. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, '\ufffd');
}

/** Text that is cut says so, within the length given. */
export function cut(text: string, length: number): string {
  if (text.length <= length) return storable(text);
  const note = `… [cut from ${text.length} characters]`;
  return `${storable(text.slice(0, length - note.length))}${note}`;
}
