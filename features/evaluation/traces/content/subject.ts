import { CASE_LIMITS } from '../../cases/case.ts';
import type { Subject } from '../../score.ts';
import { TRACE_LIMITS } from '../limits.ts';
import { cut, storable } from '../text.ts';
import { isNewBeside, type SpanContent } from './conventions.ts';
import type { Passage, Role } from './messages.ts';

const HEADINGS: Record<Role, string> = {
  system: 'System',
  user: 'User',
  assistant: 'Assistant',
  call: 'Tool call',
  tool: 'Tool result',
  document: 'Retrieved document',
  attachment: 'Attachment, not shown',
};

/** What the agent wrote itself on the way is left out, or an answer would be its own evidence. */
const GIVEN: Role[] = ['system', 'user', 'tool', 'document', 'attachment'];

interface Placed {
  spanId: string;
  parentId: string | null;
  startMs: number;
}

/** Gives a function that lists the spans below one of this trace, oldest first. A sender's parents may form a circle. */
export function descendantsIn<Span extends Placed>(trace: Span[]): (spanId: string) => Span[] {
  const children = new Map<string | null, Span[]>();
  for (const span of trace) {
    const siblings = children.get(span.parentId) ?? [];
    children.set(span.parentId, siblings);
    siblings.push(span);
  }
  return (spanId) => {
    const found: Span[] = [];
    const addChildren = (parentId: string): void => {
      const next = children.get(parentId)?.slice(0, TRACE_LIMITS.spansBelowAgent - found.length) ?? [];
      found.push(...next.filter((child) => child.spanId !== spanId));
    };
    addChildren(spanId);
    for (const span of found) addChildren(span.spanId);
    return found.sort((a, b) => a.startMs - b.startMs);
  };
}

/**
 * A model saw its input and nothing else. An agent also saw what the spans below it were given or found. `below` is
 * read only until the context is full.
 */
export async function subjectOfSpan(
  content: SpanContent,
  below: Iterable<SpanContent> | AsyncIterable<SpanContent>,
): Promise<Subject> {
  const isNew = isNewBeside(content.seen);
  let context = content.seen.map(withHeading).join('');
  for await (const inner of content.kind === 'agent' ? below : []) {
    if (context.length > CASE_LIMITS.contextLength) break;
    context += inner.seen
      .filter((one) => GIVEN.includes(one.role) && isNew(one))
      .map(withHeading)
      .join('');
  }
  return {
    context: cut(context.trimEnd(), CASE_LIMITS.contextLength),
    output: storable(content.output),
    unverified: content.unverified.map(storable),
  };
}

function withHeading({ role, text }: Passage): string {
  return `${HEADINGS[role]}:\n${text}\n\n`;
}
