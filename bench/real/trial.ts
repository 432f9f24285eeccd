import type { Agent } from '../../agents/agent.ts';
import { Meter } from '../../features/compare/meter.ts';
import { runNegotiated } from '../../features/compare/negotiated.ts';
import { verifyRecord } from '../../features/records.ts';
import { shownUsage } from '../../models/usage.ts';
import type { EntryType } from '../../protocol/record/entry.ts';
import { latestWorld } from '../../protocol/record/situation.ts';
import type { Case } from './cases.ts';

export interface Trial {
  name: string;
  domain: string;
  contender: string;
  turns: number;
  /** Those that neither failed nor needed a repair. */
  validTurns: number;
  dropped: number;
  committed: boolean;
  escalated: boolean;
  quality: number;
  modelCalls: number;
  inputTokens: number | null;
  outputTokens: number | null;
  seconds: number;
  /** What `muster verify` finds wrong with the record. */
  fault: string | null;
}

/** One incident, with nobody to ask, so an escalation orders nothing. */
export async function runTrial(one: Case, contender: string, agent: Agent): Promise<Trial> {
  const { name, domain, scenario } = one;
  const meter = new Meter(scenario.limits.stepAttempts);
  const metered = meter.around(agent);
  const counts = { turns: 0, validTurns: 0 };
  const counted: Agent = {
    async step(view, transcript, context) {
      const step = await metered.step(view, transcript, context);
      if (transcript.length === 0) counts.turns += 1;
      if (transcript.length === 0 && step.outcome === 'messages') counts.validTurns += 1;
      return step;
    },
  };
  const startedAt = performance.now();
  const incident = await runNegotiated({ domain, scenario, agentFor: () => counted });
  const seconds = (performance.now() - startedAt) / 1_000;
  const count = (wanted: EntryType): number => incident.entries.filter(({ type }) => type === wanted).length;
  const { error } = verifyRecord(incident.exportRecord(), { domains: [domain] });
  const { modelCalls, inputTokens, outputTokens } = shownUsage(meter.usage);
  return {
    ...{ name, domain: domain.id, contender, ...counts, modelCalls, inputTokens, outputTokens, seconds },
    dropped: count('message.dropped'),
    committed: incident.entries.some((entry) => entry.type === 'plan.committed' && entry.data.basis === 'agreement'),
    escalated: count('escalation.raised') > 0,
    quality: Number(domain.outcome(latestWorld(incident.situation))[one.quality]),
    fault: error && JSON.stringify(error),
  };
}
