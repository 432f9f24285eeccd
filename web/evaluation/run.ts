import type { UseQueryResult } from '@tanstack/react-query';
import { parseAsString, type UseQueryStatesReturn, useQueryStates } from 'nuqs';
import type { EvaluationOverview, EvaluationRun, EvaluationRunList } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { type Query, withQuery } from '../data/request.ts';

/** The tallies cover a whole run, so they are asked for less often than an incident's state. */
export const TALLY_POLL_MS = 5_000;

const RUN = { source: parseAsString, policy: parseAsString, judge: parseAsString, incident: parseAsString };

/** What is left out is the server's own: its policy and its judge, on every incident. */
export type RunChoice = Partial<Record<keyof typeof RUN, string | null>>;

export type Grader = Pick<EvaluationRun, 'policy' | 'judge' | 'judgeKind'>;

export function useRunChoice(): UseQueryStatesReturn<typeof RUN> {
  return useQueryStates(RUN, { history: 'push' });
}

export function useRuns(): UseQueryResult<EvaluationRunList> {
  return useRead<EvaluationRunList>('/evaluation/runs');
}

export function useOverview(query: Query): UseQueryResult<EvaluationOverview> {
  return useRead<EvaluationOverview>('/evaluation/overview', query, { refetchInterval: TALLY_POLL_MS });
}

export const verdictsLink = (query: Query): string => withQuery('/evaluation/verdicts', query);

export function outputLink(id: string, { policy, judge }: RunChoice = {}): string {
  return withQuery('/evaluation/output', { id, policy, judge });
}

export function judgeName({ judge, judgeKind }: Grader): string {
  const local = `local model (${judge.replace(/^local:/, '')})`;
  return { rules: `rule checks (${judge})`, local, claude: judge, openai: judge }[judgeKind];
}

const SOURCES = new Map([
  ['incidents', "Agents' turns"],
  ['file', 'File'],
  ['set', 'Set'],
  ['rerun', 'Rerun'],
  ['service', 'Service'],
  ['traces', 'Trace export'],
]);

export function sourceName(source: string): string {
  const [kind = '', ...name] = source.split(':');
  return `${SOURCES.get(kind) ?? kind} ${name.join(':')}`.trim();
}

/** The kinds of Muster's own agents in a run. Another application's models are none of them. */
export function agentKindsIn(overview: EvaluationOverview | undefined): string[] {
  const isOwn = overview && /^(incidents$|rerun:)/.test(overview.run.source);
  return isOwn ? kindsOf(overview.by.model.map(({ name }) => name)) : [];
}

/** A turn's model is the kind of its agent, unless a model took it. Then only its name tells whose it is. */
export function kindsOf(models: string[]): string[] {
  return models.map((model) => {
    if (['rules', 'remote', 'openai'].includes(model)) return model;
    return /claude/i.test(model) ? 'claude' : 'openai';
  });
}

export const outputPath = (id: string): string => `/evaluation/outputs/${encodeURIComponent(id)}`;

export const setPath = (name: string): string => `/evaluation/sets/${encodeURIComponent(name)}`;
