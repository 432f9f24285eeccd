import { LIMITS } from '../limits.ts';
import { scriptedRound } from '../record/ledger.ts';
import { type Situation, worldOfNextRound } from '../record/situation.ts';
import { arrivalCues } from './arrival.ts';
import type { Cue, RoundTerms } from './findings.ts';

/** The terms of the next round, or null when the domain has nothing to decide. */
export function nextRoundTerms(situation: Situation): RoundTerms | null {
  const { domain, scenario, opening } = situation.setting;
  const agenda = domain.agenda(domain.publicView(worldOfNextRound(situation)));
  if (!agenda) return null;
  const { voters, rule, advisers = [] } = agenda;
  const speakers = opening.agents
    .filter(({ id }) => advisers.includes(id) || voters.some((voter) => voter.id === id))
    .map(({ id, kind }) => ({ id, kind }));
  if (speakers.length > LIMITS.speakersPerRound) {
    throw new Error(`A round may have ${LIMITS.speakersPerRound} agents, and the domain asks for ${speakers.length}.`);
  }
  const maxExchanges = Math.min(scenario.limits.exchanges ?? agenda.maxExchanges, LIMITS.exchangesPerRound);
  return { voters, rule, advisers, speakers, maxExchanges, cues: cuesOf(situation, scriptedRound(situation) + 1) };
}

function cuesOf(situation: Situation, round: number): Cue[] {
  const { setting, scriptDone } = situation;
  const byExchange = new Map<number, string[]>();
  for (const { after, evidence } of setting.scenario.script) {
    if (after?.round !== round || scriptDone.includes(evidence.id)) continue;
    byExchange.set(after.exchange, [...(byExchange.get(after.exchange) ?? []), evidence.id]);
  }
  for (const { exchange, evidenceIds } of arrivalCues(situation))
    byExchange.set(exchange, [...(byExchange.get(exchange) ?? []), ...evidenceIds]);
  return [...byExchange].sort(([a], [b]) => a - b).map(([exchange, evidenceIds]) => ({ exchange, evidenceIds }));
}
