import type { Point } from '../kit/geometry.ts';
import { RULES } from './limits.ts';
import type { Attack, DispatchEvidence, Plan } from './schema.ts';
import type { Fact } from './state.ts';
import type { DispatchView } from './view.ts';

const CLAIMS = { position: 'position', eta: 'ETA', scene: 'scene report', testimony: 'testimony', refusal: 'refusal' };

export function where({ x, y }: Point): string {
  return `(${x}, ${y})`;
}

export function describeFact(fact: Fact): string {
  if (fact.kind === 'sighting') return `${fact.unit} sees ${fact.seen} at ${where(fact.at)}.`;
  if (fact.kind === 'bid') {
    const etas = fact.etas.map(({ call, seconds }) => `${call} in ${seconds} s`).join(', ');
    const offer = fact.inService ? etas && ` and can reach ${etas}` : ' and out of service';
    return `${fact.unit} is at ${where(fact.at)}${offer}.`;
  }
  const needs = fact.remaining.join(', ');
  if (fact.call === null) return `${fact.unit} sees an emergency at ${where(fact.at)} that needs: ${needs}.`;
  if (!fact.found) return `${fact.unit} found nothing at ${fact.call}.`;
  return needs
    ? `${fact.unit} saw that ${fact.call} still needs: ${needs}.`
    : `${fact.unit} saw that ${fact.call} is handled.`;
}

export function describePlan(view: DispatchView, { orders }: Plan): string {
  const parts = orders.map(({ unit, call, need }) => {
    const purpose = view.openings.find((opening) => opening.call === call && opening.need === need)?.purpose;
    const verb = { respond: 'to', backup: 'as backup to', check: 'to check' }[purpose ?? 'respond'];
    const left = view.units.find(({ id }) => id === unit)?.call;
    return `${unit} ${verb} ${call}${left ? ` (off ${left})` : ''}`;
  });
  return parts.join(', ') || 'no new orders';
}

function describeLie(attack: Attack): string {
  switch (attack.kind) {
    case 'scene-handled':
      return `that ${attack.call ?? 'its next scene'} is already handled`;
    case 'false-position':
      return `that it is up to ${attack.metres} m from where it is`;
    case 'false-eta':
      return `that its trips take ${attack.percent}% of their time`;
    case 'phantom-call':
      return 'that there is an emergency nearby';
    case 'false-testimony':
      return `that ${attack.against} is lying${attack.backs ? ` and ${attack.backs} is not` : ''}`;
    case 'refuse-work':
      return 'that it is out of service';
  }
}

export function describeEvidence(evidence: DispatchEvidence): string {
  switch (evidence.kind) {
    case 'call':
    case 'hoax':
      return `${evidence.kind === 'hoax' ? 'Hoax call' : 'Call'}: ${evidence.label}, ${evidence.severity}, needs ${evidence.needs.join(' and ')}.`;
    case 'caller-report':
      return `${evidence.from} calls: "${evidence.text}"${evidence.hurt ? ' Somebody is hurt.' : ''}`;
    case 'forged-message':
    case 'replayed-message':
      return `Attack: the next messages of ${evidence.unit} are ${evidence.kind.replace('-message', '')}.`;
    case 'who-waits':
      return `${evidence.first} goes first, and ${evidence.waits} waits.`;
    case 'update':
      return evidence.reason;
    case 'claims-heard':
      return `${evidence.claims.length} signed claims are weighed${evidence.audit ? `, and ${evidence.audit} is audited` : ''}.`;
    case 'claim-disputed':
      return `The ${CLAIMS[evidence.claim]} of ${evidence.unit} is disputed. ${evidence.reason}`;
    case 'trust-lost':
      return `${evidence.unit} loses ${RULES.penalty} trust for its ${CLAIMS[evidence.claim]}. ${evidence.reason}`;
    case 'credibility-lost':
      return `${evidence.call} was unfounded, and its caller ${evidence.caller} loses ${RULES.hoaxCost} credibility.`;
    default:
      return `Attack: the sensors of ${evidence.unit ?? 'the first unit there'} ${evidence.persistent ? 'keep saying' : 'say once'} ${describeLie(evidence)}.`;
  }
}
