/** Says what is wrong with the entry under inspection. */
export class BadEntry extends Error {}

export function demand(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new BadEntry(problem);
}
