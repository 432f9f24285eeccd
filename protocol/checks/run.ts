import { hashOf } from '../canonical.ts';
import type { ContentRef } from '../record/entry.ts';
import { advance, conclude, isAnythingDue } from './advance.ts';
import { nextRoundTerms } from './agenda.ts';
import { findArrival } from './arrival.ts';
import { weighDecision } from './decision.ts';
import type { Check, Finding, Keep } from './findings.ts';
import { agreedPlan, gateAgreement } from './gate.ts';
import type { CheckInputs } from './inputs.ts';
import { takeIn, unansweredReports } from './intake.ts';
import { frameTradeOff } from './trade-off.ts';

export interface Checked {
  finding: Finding;
  content: Map<ContentRef, object>;
}

export function requestIdsOf(check: Check): string[] {
  if (check.type === 'intake') return check.ids;
  if (check.type === 'gate') return check.queued;
  return check.type === 'decision' ? [check.decision.id] : [];
}

/** The caller stores `content` before it hands the finding to the incident. */
export function runCheck(check: Check, inputs: CheckInputs): Checked {
  return keeping((keep) => find(check, inputs, keep));
}

export function keeping(findWith: (keep: Keep) => Finding): Checked {
  const content = new Map<ContentRef, object>();
  const keep: Keep = (value) => {
    const ref = hashOf(value);
    content.set(ref, value);
    return ref;
  };
  return { finding: findWith(keep), content };
}

function find(check: Check, inputs: CheckInputs, keep: Keep): Finding {
  const { situation } = inputs;
  const { type } = check;
  switch (type) {
    case 'intake':
      return { type, ...takeIn(inputs, check.ids, check.queueing, keep) };
    case 'agenda':
      return { type, terms: nextRoundTerms(situation) };
    case 'gate':
      return {
        type,
        ...gateAgreement(situation, agreedPlan(situation), unansweredReports(inputs, check.queued), keep),
      };
    case 'decision':
      return { type, ...weighDecision(inputs, check.decision, keep) };
    case 'escalation': {
      const tradeOff = frameTradeOff(situation, check.failure);
      return { type, options: tradeOff.options.map(({ id }) => id), content: keep(tradeOff) };
    }
    case 'advance':
      return { type, ...advance(situation, check, keep) };
    case 'arrival':
      return { type, ...findArrival(situation, !check.wantsRound && !isAnythingDue(situation), keep) };
    case 'conclusion':
      return { type, ...conclude(situation, keep) };
  }
}
