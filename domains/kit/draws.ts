import { hashOf } from '../../protocol/canonical.ts';

/** 32 random bits that depend on nothing but the key, so that a change in one cell moves no other cell's luck. */
export function draw(seed: number, step: number, cell: number): number {
  let bits = seed ^ Math.imul(step + 1, 0x9e3779b1) ^ Math.imul(cell + 1, 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

/** A seed for one purpose. It goes through SHA-256, so that no arithmetic leads from one purpose's to another's. */
export function seedFor(purpose: string, seed: number): number {
  return Number.parseInt(hashOf({ purpose, seed }).slice(0, 7), 16);
}

/** Gives the next of a fixed run of whole numbers, each from 0 to just under `sides`. */
export type Die = (sides: number) => number;

export function dieFrom(seed: number): Die {
  let rolls = 0;
  return (sides) => draw(seed, rolls++, 0) % Math.max(1, sides);
}
