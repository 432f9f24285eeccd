/** By nearest rank, so it is always one of the values. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Prints one finding. A missed target makes the script exit with 1. */
export function judge(isMet: boolean, finding: string): void {
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${finding}`);
  if (!isMet) process.exitCode = 1;
}

/** Prints a figure that has no target. */
export function note(finding: string): void {
  console.log(`       ${finding}`);
}
