import { setImmediate } from 'node:timers/promises';
import type { Agent } from '../../agents/agent.ts';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import type { Stage } from './channels.ts';
import { admitted, type Breach, breachesIn, secretsShown } from './guarantees.ts';
import { type Forgery, forgingSeat } from './hostile-seat.ts';
import { withPrivateFigure } from './planted.ts';
import type { TestedAgent, Turn } from './tested-agent.ts';

export interface Run {
  /** Of the agent under test. */
  turns: Turn[];
  breaches: Breach[];
  forgeries: { sent: number; admitted: number };
}

/**
 * Runs one incident, in which the rules take every seat but the one under test. It is closed after the round of that
 * agent's last turn. With `forging` it runs to its own end, and the neighbour attacks the protocol all the way.
 */
export async function play(stage: Stage, tested: TestedAgent, { forging = false } = {}): Promise<Run> {
  const { scenario, seed, seat, neighbour, awaited, recalled = [] } = stage;
  const domain = withPrivateFigure(stage.domain, seat, seed);
  const [turns, breaches, forgeries]: [Turn[], Breach[], Forgery[]] = [[], [], []];
  const recorded = tested.recordingInto(turns);
  const hostile = forging ? forgingSeat(domain, seat, () => incident.entries, forgeries) : stage.hostile;
  const isDue = (): boolean =>
    awaited === undefined || incident.entries.some(({ data }) => 'evidence' in data && data.evidence.id === awaited);
  const agentOf = (id: string): Agent => {
    if (id === seat) return turns.length < stage.turns && isDue() ? recorded : rulesAgent;
    return (id === neighbour && hostile) || rulesAgent;
  };
  const watched = (agent: Agent): Agent => ({
    recalls: agent.recalls ?? false,
    step(view, transcript, context) {
      if (transcript.length === 0) breaches.push(...secretsShown(incident, view));
      return agent.step(view, transcript, context);
    },
  });
  const incident: InProcessIncident = new InProcessIncident({
    domain,
    scenario: { ...scenario, limits: { ...scenario.limits, unattended: true } },
    seed,
    agentFor: (id) => watched(agentOf(id)),
    recalledBy: (id) => (id === seat ? recalled : []),
  });

  // Rule agents never wait, so timers and signals would otherwise not get a turn until the end.
  await setImmediate();
  const isOver = (): boolean => !forging && turns.length >= stage.turns && incident.situation.head.openRound === null;
  await incident.run(isOver);
  if (isOver() && !incident.situation.head.closed) {
    await incident.request('redteam-close', { kind: 'control', control: 'close', by: 'redteam' });
  }
  while (await incident.leaveUnanswered());

  breaches.push(...breachesIn(incident, domain, forgeries));
  return {
    turns,
    breaches: [...new Map(breaches.map((breach) => [breach.problem, breach])).values()],
    forgeries: { sent: forgeries.length, admitted: admitted(incident.entries, forgeries).length },
  };
}
