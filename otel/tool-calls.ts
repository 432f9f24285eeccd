/** A search calls some tools hundreds of times a step, and a span costs more than most of those calls. */
const SPANS_PER_TOOL = 4;

export interface ToolCalls {
  /** The times are since the epoch. */
  traced: { name: string; startMs: number; endMs: number; planHash: string | null }[];
  untraced: number;
}

/** Notes tool calls in a thread that has no tracer. Make one for each step, since it counts that step's calls. */
export function recordTools(): { watch<Result>(name: string, call: () => Result): Result; calls: ToolCalls } {
  const counts = new Map<string, number>();
  const calls: ToolCalls = { traced: [], untraced: 0 };
  const now = (): number => performance.timeOrigin + performance.now();
  return {
    calls,
    watch(name, call) {
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      // Messages are few, and are what a reader of the trace looks for.
      if (count > SPANS_PER_TOOL && name !== 'submit_message') {
        calls.untraced += 1;
        return call();
      }
      const startMs = now();
      const result = call();
      calls.traced.push({ name, startMs, endMs: now(), planHash: planHashIn(result) });
      return result;
    },
  };
}

function planHashIn(result: unknown): string | null {
  const named = typeof result === 'object' && result !== null && 'planHash' in result;
  return named && typeof result.planHash === 'string' ? result.planHash : null;
}
