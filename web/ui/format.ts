const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const PERCENT = new Intl.NumberFormat('en', { style: 'percent', maximumFractionDigits: 1 });
const DOLLARS = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const CENTS = new Intl.NumberFormat('en', {
  style: 'currency',
  currency: 'USD',
  minimumSignificantDigits: 2,
  maximumSignificantDigits: 2,
});
const LIST = new Intl.ListFormat('en-GB');
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });

export const number = (value: number): string => NUMBER.format(value);
export const compact = (value: number): string => COMPACT.format(value);
export const percent = (share: number): string => PERCENT.format(share);
export const list = (items: readonly string[]): string => LIST.format(items);
export const clock = (at: string | number): string => CLOCK.format(new Date(at));
export const moment = (at: string | number): string => MOMENT.format(new Date(at));
export const shortHash = (hash: string): string => hash.slice(0, 7);
export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/** Such as "1,200 hectares" or "80%". */
export function amount(value: number, unit: string | undefined): string {
  return `${number(value)}${unit && unit !== '%' ? ' ' : ''}${unit ?? ''}`;
}

/** `crewRisk` and `crew-risk` become "Crew risk". */
export function words(name: string): string {
  return capital(name.replace(/(?<=[a-z])(?=[A-Z])|[-_.]/g, ' ').toLowerCase());
}

export function duration(ms: number): string {
  if (ms < 0.1) return '<0.1 ms';
  if (ms < 1_000) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1_000).toFixed(1))} s`;
  if (ms < 3 * 3_600_000) return `${Math.round(ms / 60_000)} min`;
  return ms < 172_800_000 ? `${Math.round(ms / 3_600_000)} h` : `${Math.round(ms / 86_400_000)} days`;
}

/** Simulated time, as in 1:05:00. */
export function elapsed(seconds: number): string {
  const parts = [Math.floor(seconds / 60) % 60, Math.floor(seconds % 60)];
  return [Math.floor(seconds / 3600), ...parts.map((part) => String(part).padStart(2, '0'))].join(':');
}

export function ago(at: string | number): string {
  const ms = Date.now() - new Date(at).getTime();
  return ms < 60_000 ? 'just now' : `${duration(ms)} ago`;
}

/** What cost anything is never shown as nothing. */
export const dollars = (amount: number): string => (amount > 0 && amount < 1 ? CENTS : DOLLARS).format(amount);

export function bytes(size: number): string {
  return size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${number(Number((size / 1e6).toFixed(1)))} MB`;
}

export function tokens(usage: { inputTokens: number | null; outputTokens: number | null }): string {
  const { inputTokens, outputTokens } = usage;
  if (inputTokens === null || outputTokens === null) return 'tokens unknown';
  return `${number(inputTokens)} tokens in, ${number(outputTokens)} out`;
}
