import { hash } from 'node:crypto';
import { configure } from 'safe-stable-stringify';

/** It sorts names by their UTF-16 code units, and throws on what has no JSON form, such as NaN or a cycle. */
const stringify = configure({ strict: true });

/** The RFC 8785 text of a JSON value. */
export function canonical(value: unknown): string {
  return stringify(value) ?? 'null';
}

export function hashOf(value: unknown): string {
  return hash('sha256', canonical(value));
}

export function sameJson(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

/** The caller passes a normalised plan. */
export function hashPlan(at: { incidentId: string; stateVersion: number }, plan: unknown): string {
  return hashOf({ incidentId: at.incidentId, stateVersion: at.stateVersion, plan });
}

export function nestsDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(depth - 1, inner));
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}
