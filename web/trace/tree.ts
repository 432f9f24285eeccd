import type { Span } from '../../api/types.ts';

export interface Branch {
  span: Span;
  parent: Branch | undefined;
  children: Branch[];
}

export const startOf = (span: Span): number => Date.parse(span.startedAt);

/** By span id. A span is stored when it ends, so one whose parent is still running has none here. */
export function growTree(spans: Span[]): Map<string, Branch> {
  const tree = new Map<string, Branch>(spans.map((span) => [span.spanId, { span, parent: undefined, children: [] }]));
  for (const branch of tree.values()) {
    branch.parent = tree.get(branch.span.parentSpanId ?? '');
    branch.parent?.children.push(branch);
  }
  return tree;
}

/** The branch and its ancestors, nearest first. */
export function lineOf(branch: Branch | undefined): Branch[] {
  return branch ? [branch, ...lineOf(branch.parent)] : [];
}

interface Row {
  branch: Branch;
  depth: number;
}

export function rowsOf(branches: Branch[], isOpen: (branch: Branch) => boolean, depth = 0): Row[] {
  return branches.flatMap((branch) => [
    { branch, depth },
    ...(isOpen(branch) ? rowsOf(branch.children, isOpen, depth + 1) : []),
  ]);
}

/** Of one of Muster's own agents. */
export const isTurn = ({ span }: Branch): boolean =>
  span.service === null && span.attributes['gen_ai.operation.name'] === 'invoke_agent';

export const hidesFailure = ({ children }: Branch): boolean =>
  children.some((child) => child.span.errorClass !== null || hidesFailure(child));
