import type { Agent } from '../../agents/agent.ts';
import { shownUsage } from '../../models/usage.ts';
import type { Domain } from '../../protocol/domain.ts';
import type { EntryType } from '../../protocol/record/entry.ts';
import { latestWorld } from '../../protocol/record/situation.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import { withOneVoter, withoutSecrets } from './altered-domains.ts';
import type { Baseline, Comparison, Figure } from './capability.ts';
import { Meter } from './meter.ts';
import { runNegotiated } from './negotiated.ts';
import { runPlanner } from './planner.ts';

export const MUSTER = 'muster';
export const SINGLE_AGENT = 'single-agent';
export const INFORMED_AGENT = 'informed-agent';

/** What is counted of every run, whatever its domain. */
export const CONDUCT: Figure[] = [
  { id: 'roundsAgreed', label: 'Rounds agreed', better: null },
  { id: 'roundsEscalated', label: 'Rounds escalated', better: null },
  { id: 'escalations', label: 'Escalations and questions', better: null },
  { id: 'disclosedPercent', label: 'Observations disclosed (%)', better: null },
  { id: 'turnsFailed', label: 'Turns failed', better: null },
  { id: 'modelCalls', label: 'Model calls', better: null },
  { id: 'inputTokens', label: 'Input tokens', better: null },
  { id: 'outputTokens', label: 'Output tokens', better: null },
];

interface Trial {
  domain: Domain;
  scenario: Scenario;
  seed: number;
  agentFor(id: string): Agent;
}

/** One way of deciding. `run` gives the last world and the figures of `CONDUCT` that apply to it. */
interface Entrant {
  id: string;
  label: string;
  description: string;
  run(trial: Trial): Promise<{ world: unknown; conduct: Record<string, number | null> }>;
}

export function entrantsOf({ baselines, singleAgent }: Comparison): Entrant[] {
  const muster = { id: MUSTER, label: 'Muster', description: 'The agents negotiate, with no person to ask.' };
  return [{ ...muster, run: negotiate }, ...(singleAgent ? loneEntrants(singleAgent) : []), ...baselines.map(planner)];
}

function percent(part: number, whole: number): number | null {
  return whole === 0 ? null : (100 * part) / whole;
}

async function negotiate({ agentFor, ...trial }: Trial): ReturnType<Entrant['run']> {
  const meter = new Meter(trial.scenario.limits.stepAttempts);
  const { situation, entries } = await runNegotiated({ ...trial, agentFor: (id) => meter.around(agentFor(id)) });
  const count = (wanted: EntryType): number => entries.filter(({ type }) => type === wanted).length;
  const ended = entries.flatMap((entry) => (entry.type === 'round.ended' ? entry.data.outcome : []));
  const disclosed = entries.flatMap((entry) => (entry.type === 'message' ? entry.data.disclosed : []));
  const { modelCalls, inputTokens, outputTokens } = shownUsage(meter.usage);
  if (modelCalls > 0 && meter.refusals.length === modelCalls) {
    throw new Error(`The comparison stopped, because every model call was refused. ${meter.refusals.at(-1)}`);
  }
  const conduct = {
    roundsAgreed: ended.filter((outcome) => outcome === 'committed').length,
    roundsEscalated: ended.filter((outcome) => outcome === 'escalated').length,
    escalations: count('escalation.raised'),
    disclosedPercent: percent(new Set(disclosed.map(({ id }) => id)).size, meter.held.size),
    turnsFailed: count('turn.failed'),
    modelCalls,
    inputTokens,
    outputTokens,
  };
  return { world: latestWorld(situation), conduct };
}

function loneEntrants(singleAgent: NonNullable<Comparison['singleAgent']>): Entrant[] {
  const who = typeof singleAgent === 'string' ? `The agent ${singleAgent}` : 'One of the agents';
  const runAlone = async (
    trial: Trial,
    domain: Domain,
    disclosedPercent: number | null,
  ): ReturnType<Entrant['run']> => {
    const agent = typeof singleAgent === 'string' ? singleAgent : singleAgent(trial.scenario);
    const { world, conduct } = await negotiate({ ...trial, domain: withOneVoter(domain, agent) });
    return { world, conduct: { ...conduct, disclosedPercent } };
  };
  return [
    {
      id: SINGLE_AGENT,
      label: 'Single agent',
      description: `${who} decides alone, on its own view and through the same gate.`,
      run: (trial) => runAlone(trial, trial.domain, null),
    },
    {
      id: INFORMED_AGENT,
      label: 'Informed agent',
      description: `${who} is told every observation, and then decides alone through the same gate.`,
      run: (trial) => runAlone(trial, withoutSecrets(trial.domain), 100),
    },
  ];
}

function planner(baseline: Baseline): Entrant {
  const { id, label, description } = baseline;
  return {
    id,
    label,
    description,
    async run(trial) {
      const [held, heard] = [new Set<string>(), new Set<string>()];
      const hears: Baseline['hears'] = (observation) => {
        held.add(observation.id);
        if (baseline.hears(observation)) heard.add(observation.id);
        return heard.has(observation.id);
      };
      const world = await runPlanner({ ...trial, baseline: { ...baseline, hears } });
      return { world, conduct: { disclosedPercent: percent(heard.size, held.size) } };
    },
  };
}
