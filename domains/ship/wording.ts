import { describeAlertEvidence } from '../kit/alerts.ts';
import { describeTaskUpdate } from '../kit/tasks.ts';
import type { Fact, Hazard, Plan, ShipEvidence } from './schema.ts';
import type { Order } from './state.ts';

const ORDERS: Record<Order['action'], (target: string) => string> = {
  patch: (target) => `patch the leak in ${target}`,
  hose: (target) => `hose the fire in ${target}`,
  smother: (target) => `smother the fire in ${target}`,
  muster: (target) => `muster the people in ${target}`,
  inspect: (target) => `inspect ${target}`,
  'close-door': (target) => `close the door ${target}`,
  'open-door': (target) => `open the door ${target}`,
  'close-vent': (target) => `close the vent ${target}`,
  'open-vent': (target) => `open the vent ${target}`,
  isolate: (target) => `isolate the circuit ${target}`,
  restore: (target) => `restore the circuit ${target}`,
};

export function describeOrder({ action, target }: Pick<Order, 'action' | 'target'>): string {
  return ORDERS[action](target);
}

export function describePlan({ carryOn, teams, controls }: Plan): string {
  if (carryOn) return 'Carry on with the tasks in force.';
  const parts = teams.map(
    ({ team, jobs }) => `${team}: ${jobs.map(({ action, compartment }) => `${action} ${compartment}`).join(', then ')}`,
  );
  const steps = controls.map(({ action, target, after }) => {
    const verb = action.replace(/-.*/, '');
    return after ? `${verb} ${target} after ${after.action} ${after.compartment}` : `${verb} ${target}`;
  });
  if (steps.length > 0) parts.push(`bridge: ${steps.join(', ')}`);
  return parts.length > 0 ? `${parts.join('; ').replace(/\s+/g, ' ')}.` : 'All teams stand by.';
}

export function describeFinding(hazard: Hazard, compartment: string, found: boolean): string {
  return `${found ? '' : 'no '}${hazard} in ${compartment}`;
}

export function describeFact(fact: Fact): string {
  switch (fact.kind) {
    case 'leak-rate':
      return `A leak in ${fact.compartment} lets in ${fact.tonnesPerMinute} tonnes a minute.`;
    case 'pump-limit':
      return `${fact.pump} can move only ${fact.tonnesPerMinute} tonnes a minute.`;
    case 'fuel-load':
      return `Flammable stores in ${fact.compartment} make a fire there grow twice as fast.`;
    case 'door-jammed':
      return `${fact.door} is jammed shut.`;
    case 'people':
      return `${fact.people} people in ${fact.compartment} are not on the muster list.`;
    case 'footage':
      return `The camera shows ${describeFinding(fact.hazard, fact.compartment, fact.found)}.`;
  }
}

export function describeEvidence(evidence: ShipEvidence): string {
  switch (evidence.kind) {
    case 'report':
      return `${evidence.from} reports: "${evidence.text}"${evidence.hurt ? ' Somebody is hurt.' : ''}`;
    case 'sensor':
      return `The ${evidence.sensor} sensor in ${evidence.compartment} ${evidence.alarm ? 'is in alarm' : 'reads normal'}.`;
    case 'task-status':
      return describeTaskUpdate(evidence);
    case 'official-alert':
      return describeAlertEvidence(evidence);
    case 'breach':
      return `A breach in ${evidence.compartment} lets in ${evidence.tonnesPerMinute} tonnes a minute.`;
    case 'flare-up':
      return `Fire flares up in ${evidence.compartment}.`;
    case 'out-of-service':
      return `${evidence.unit} is out of service.`;
    case 'back-in-service':
      return `${evidence.unit} is back in service.`;
    case 'observation':
      return `${evidence.agent} learns: ${describeFact(evidence.fact)}`;
    case 'check':
      return `${evidence.team ?? 'The camera'} has checked the report of ${evidence.hazard} in ${evidence.compartment}.`;
  }
}
