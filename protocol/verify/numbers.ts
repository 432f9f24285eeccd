import { canonical, sameJson } from '../canonical.ts';
import { admit } from '../checks/admit.ts';
import { nextRoundTerms } from '../checks/agenda.ts';
import { assess } from '../checks/evidence.ts';
import type { RoundTerms } from '../checks/findings.ts';
import { agreedPlan, describeViolations, gate, gateAgreement, holdOf } from '../checks/gate.ts';
import { inheritedEscalation, proofOn } from '../checks/trade-off.ts';
import type { Option } from '../escalation.ts';
import { type Forecast, figuresOf, missesFloor } from '../forecast.ts';
import type { Entry } from '../record/entry.ts';
import { latestWorld, type Situation } from '../record/situation.ts';
import { HOLD } from '../standing-options.ts';
import { proposedPlan, sharedView } from '../view.ts';
import type { Before } from './before.ts';
import { BadEntry, demand } from './failure.ts';

/** Runs the simulator again, on the situation before the entry, and compares its figures with the entry's. */
export function checkNumbers(entry: Entry, situation: Situation, before: Before): void {
  const { domain } = situation.setting;
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected':
      checkEvidence(entry, situation);
      break;
    case 'round.started': {
      const termsOf = (at: Omit<RoundTerms, 'speakers' | 'cues'> | null): unknown =>
        at && [at.voters, at.rule, at.advisers, at.maxExchanges];
      const same = sameJson(termsOf(entry.data), termsOf(nextRoundTerms(situation)));
      demand(same, 'its voters or its rule are not those that the scenario gives');
      break;
    }
    case 'round.skipped':
      demand(nextRoundTerms(situation) === null, 'there was something to decide');
      break;
    case 'message':
      checkMessage(entry, situation);
      break;
    case 'plan.committed':
      checkCommit(entry, situation, before);
      break;
    case 'plan.rejected': {
      const plan = proposedPlan(situation.discussion.messages, entry.data.planHash);
      demand(plan !== undefined, 'nobody proposed that plan');
      checkLot(entry.data.planHash, situation);
      const codes = [gate(situation, plan, 'agreement'), entry.data].map((at) => at.violations.map(({ code }) => code));
      demand(sameJson(codes[0], codes[1]), 'the simulator does not reproduce its violations');
      break;
    }
    case 'escalation.raised':
      checkEscalation(entry, situation);
      break;
    case 'incident.closed': {
      const { outcome } = entry.data;
      const reproduced = outcome === null || sameJson(outcome, domain.outcome(latestWorld(situation)));
      demand(reproduced, 'the simulator does not reproduce its outcome');
      break;
    }
  }
}

function checkEvidence(
  entry: Entry<'state.bumped' | 'evidence.noted' | 'evidence.rejected'>,
  situation: Situation,
): void {
  const { evidence, source } = entry.data;
  const { type } = assess(situation, { evidence, source });
  demand(type === entry.type, `the simulator answers this evidence with ${type}`);
}

function checkMessage({ data }: Entry<'message'>, situation: Situation): void {
  const again = admit(situation, data.envelope.from, { envelope: data.envelope, signature: data.signature });
  if (again.type === 'message.dropped') {
    throw new BadEntry(`it should have been dropped as ${again.data.reason}: ${again.data.detail}`);
  }
  demandForecast(data.forecast, again.data.forecast);
  const ids = [data, again.data].map(({ disclosed }) => disclosed.map(({ id }) => id));
  demand(sameJson(ids[0], ids[1]), 'it does not disclose what it cites');
}

function checkCommit({ data }: Entry<'plan.committed'>, situation: Situation, { previous, queued }: Before): void {
  const { violations, commit } = gate(situation, data.plan, data.basis);
  demand(violations.length === 0, `its plan does not pass the gate: ${describeViolations(violations)}`);
  demandForecast(data.forecast, commit.forecast);
  if (previous.type === 'escalation.decided' && previous.data.choice === HOLD.id) {
    demand(sameJson(data.plan, holdOf(situation)), 'the person chose to hold, and its plan is another');
  }
  if (data.basis === 'agreement') checkLot(data.planHash, situation);
  if (data.basis === 'agreement' && queued.length > 0) {
    const { result } = gateAgreement(situation, data.planHash, queued, () => '');
    demand(result === 'passed', 'its plan does not pass the gate with the queued evidence applied');
  }
}

function checkLot(planHash: string, situation: Situation): void {
  demand(!situation.terms?.protocolVersion || agreedPlan(situation) === planHash, 'the tie-break picks another plan');
}

function checkEscalation({ data }: Entry<'escalation.raised'>, situation: Situation): void {
  const { domain } = situation.setting;
  if (data.subject !== null) {
    const asked = domain.questions?.(latestWorld(situation)).find(({ subject }) => subject === data.subject);
    const answersOf = (options?: { id: string; evidence?: unknown }[]): unknown =>
      options?.map(({ id, evidence }) => [id, evidence]);
    demand(sameJson(answersOf(data.options), answersOf(asked?.options)), 'the simulator asks no such question');
  }
  checkCandidates(
    data.options.filter(({ plan, forecast, missed }) => (plan ?? forecast ?? missed) !== undefined),
    situation,
  );
  if (!data.proved && data.proof === null) return;
  const { proof } = proofOn(situation);
  demand(
    data.proved && proof && sameJson([proof.method, proof.figures], [data.proof?.method, data.proof?.figures]),
    'the simulator does not reproduce its proof that no plan exists',
  );
}

function checkCandidates(options: Option[], situation: Situation): void {
  if (options.length === 0) return;
  const { domain } = situation.setting;
  const view = sharedView(situation);
  if (!domain.searchIsGeneral) checkOrigins(options, situation, view);
  for (const { id, plan, forecast, missed = [] } of options) {
    const simulated = domain.forecast(view, plan);
    demandForecast(forecast, simulated);
    const floors = simulated.targets.filter(missesFloor).map((target) => target.id);
    demand(
      sameJson(
        missed.map(({ code }) => code),
        floors,
      ),
      `option ${id} misstates the floors that it misses`,
    );
  }
}

function checkOrigins(options: Option[], situation: Situation, view: unknown): void {
  const { domain } = situation.setting;
  const inherited = inheritedEscalation(situation)?.options.map(({ plan }) => plan) ?? [];
  const offered = [holdOf(situation), ...inherited, ...(domain.nearestMisses?.(view) ?? [])];
  const unproposed = options.filter(({ planHash }) => !proposedPlan(situation.discussion.messages, planHash));
  const known = new Set(offered.map((plan) => canonical(domain.normalise(view, plan))));
  const stranger = unproposed.find(({ plan }) => !known.has(canonical(plan)));
  demand(!stranger, `neither an agent nor the simulator put forward the plan of option ${stranger?.id}`);
}

function demandForecast(recorded: Forecast | undefined, simulated: Forecast | undefined): void {
  const same = sameJson(recorded && figuresOf(recorded), simulated && figuresOf(simulated));
  demand(same, 'the simulator does not reproduce its forecast');
}
