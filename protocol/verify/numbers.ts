import { sameJson } from '../canonical.ts';
import { admit } from '../checks/admit.ts';
import { nextRoundTerms } from '../checks/agenda.ts';
import { assess } from '../checks/evidence.ts';
import { describeViolations, gate } from '../checks/gate.ts';
import { type Forecast, figuresOf } from '../forecast.ts';
import type { Entry } from '../record/entry.ts';
import { latestWorld, type Situation } from '../record/situation.ts';
import { proposedPlan, sharedView } from '../view.ts';
import { BadEntry, demand } from './failure.ts';

/** Runs the simulator again, on the situation before the entry, and compares its figures with the entry's. */
export function checkNumbers(entry: Entry, situation: Situation): void {
  const { domain } = situation.setting;
  switch (entry.type) {
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected':
      checkEvidence(entry, situation);
      break;
    case 'time.advanced':
      demand(entry.round === null && entry.data.toSeconds > situation.timeSeconds, 'time cannot move like this');
      break;
    case 'round.started': {
      const terms = nextRoundTerms(situation);
      const { voters, rule, advisers } = entry.data;
      demand(
        sameJson([voters, rule, advisers], [terms?.voters, terms?.rule, terms?.advisers]),
        'its voters or its rule are not those that the scenario gives',
      );
      break;
    }
    case 'message':
      checkMessage(entry, situation);
      break;
    case 'plan.committed': {
      const { violations, commit } = gate(situation, entry.data.plan, entry.data.basis);
      demand(violations.length === 0, `its plan does not pass the gate: ${describeViolations(violations)}`);
      demandForecast(entry.data.forecast, commit.forecast);
      break;
    }
    case 'plan.rejected': {
      const plan = proposedPlan(situation.talk.messages, entry.data.planHash);
      demand(plan !== undefined, 'nobody proposed that plan');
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
  const scripted = situation.setting.scenario.script.find((item) => item.evidence.id === evidence.id);
  demand(source !== 'script' || sameJson(evidence, scripted?.evidence), 'its evidence is not in the script');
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

function checkEscalation({ data }: Entry<'escalation.raised'>, situation: Situation): void {
  const { domain } = situation.setting;
  for (const { plan, forecast } of data.options) {
    if (plan === undefined && forecast === undefined) continue;
    demandForecast(forecast, domain.forecast(sharedView(situation), domain.planSchema.parse(plan)));
  }
  if (!data.proved && data.proof === null) return;
  const proof = domain.proveNoPlan?.(sharedView(situation));
  demand(
    data.proved && proof && sameJson([proof.method, proof.figures], [data.proof?.method, data.proof?.figures]),
    'the simulator does not reproduce its proof that no plan exists',
  );
}

function demandForecast(recorded: Forecast | undefined, simulated: Forecast | undefined): void {
  const same = sameJson(recorded && figuresOf(recorded), simulated && figuresOf(simulated));
  demand(same, 'the simulator does not reproduce its forecast');
}
