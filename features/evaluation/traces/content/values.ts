import { isRecord } from '../../../../files/shape.ts';
import { nestsDeeperThan } from '../../../../protocol/canonical.ts';
import { TRACE_LIMITS } from '../limits.ts';

/** Without it, deep data would grow to many times its size. */
const DEEPEST_INDENT = 10;

/** Most SDKs allow only text in an attribute, so structure travels as JSON. Any other text comes back as it is. */
export function unpacked(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  if (value.split(',', TRACE_LIMITS.contentValues).length === TRACE_LIMITS.contentValues) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return nestsDeeperThan(TRACE_LIMITS.contentDepth, parsed) ? value : parsed;
  } catch {
    return value;
  }
}

export function isEmpty(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.keys(value).length === 0;
  return value === undefined || value === null || value === '';
}

/** Data as lines of "name: value", with its text as it reads and not escaped. */
export function asText(value: unknown, indent = ''): string {
  if (value === undefined || value === null) return '';
  if (typeof value !== 'object') return String(value);
  const line = (label: string, inner: unknown): string => {
    const isNested = typeof inner === 'object' && !isEmpty(inner);
    return isNested
      ? `${indent}${label}\n${asText(inner, `${indent}  `.slice(0, DEEPEST_INDENT))}`
      : `${indent}${label} ${asText(inner)}`;
  };
  const lines = isRecord(value)
    ? Object.entries(value).map(([name, inner]) => line(`${name}:`, inner))
    : Object.values(value).map((item) => line('-', item));
  return lines.map((text) => text.trimEnd()).join('\n');
}
