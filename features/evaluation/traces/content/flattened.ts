import type { Attributes } from '../otlp/attributes.ts';

/** No convention has a longer name, after its prefix. */
const LONGEST_PATH = 10;

type Branches = Map<string, unknown>;

const isIndex = (step: string): boolean => /^\d+$/.test(step);

/** The list that was written as `PREFIX.0.role`, `PREFIX.0.content`, `PREFIX.1.role` and so on. */
export function listUnder(attributes: Attributes, prefix: string): unknown[] {
  const root: Branches = new Map();
  for (const name of Object.keys(attributes)) {
    if (!name.startsWith(`${prefix}.`)) continue;
    const path = name.slice(prefix.length + 1).split('.', LONGEST_PATH);
    if (!isIndex(path[0] ?? '')) continue;
    const last = path.pop() ?? '';
    path.reduce(branchOf, root).set(last, attributes[name]);
  }
  return itemsOf(root);
}

function branchOf(branches: Branches, step: string): Branches {
  const known = branches.get(step);
  const branch: Branches = known instanceof Map ? known : new Map();
  branches.set(step, branch);
  return branch;
}

function itemsOf(branches: Branches): unknown[] {
  return [...branches].sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => joined(item));
}

function joined(value: unknown): unknown {
  if (!(value instanceof Map)) return value;
  if ([...value.keys()].every(isIndex)) return itemsOf(value);
  return Object.fromEntries([...value].map(([name, inner]) => [name, joined(inner)]));
}
