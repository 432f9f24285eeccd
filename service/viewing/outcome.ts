/** Its plain figures, such as "Peak water: 61. Loss: 540." */
export function describeOutcome(outcome: Record<string, unknown> | null): string {
  const label = (name: string): string =>
    name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/^./, (one) => one.toUpperCase());
  return Object.entries(outcome ?? {})
    .filter(([, value]) => typeof value !== 'object')
    .map(([name, value]) => `${label(name)}: ${value}.`)
    .sort()
    .join(' ');
}
