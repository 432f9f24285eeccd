import { describeAlertEvidence } from '../kit/alerts.ts';
import type { Fact, WildfireEvidence, Wind } from './schema.ts';

export const blowing = ({ from, kph }: Wind): string => `from the ${from} at ${kph} km/h`;

export function describeFact(fact: Fact): string {
  switch (fact.kind) {
    case 'wind-change':
      return `At minute ${fact.atMinute} the wind will turn to blow ${blowing(fact.wind)}.`;
    case 'dry-fuel':
      return `The fuel within ${fact.radius} cells of (${fact.around.x}, ${fact.around.y}) is dry and catches twice as easily.`;
    case 'more-people':
      return `${fact.people} more people need a ride from ${fact.community} than the register says.`;
    case 'road-blocked':
      return `${fact.road} is blocked.`;
    case 'low-fuel':
      return `${fact.vehicle} began with only ${fact.litres} litres of fuel.`;
    case 'shelter-limit':
      return `${fact.shelter} can take only ${fact.places} people.`;
    case 'patients':
      return `${fact.community} has patients who need care soon.`;
  }
}

export function describeEvidence(evidence: WildfireEvidence): string {
  switch (evidence.kind) {
    case 'wind-shift':
      return `The wind now blows ${blowing(evidence.wind)}.`;
    case 'road-closed':
      return `${evidence.road} is closed.`;
    case 'road-reopened':
      return `${evidence.road} is open again.`;
    case 'ignition': {
      const [first, ...others] = evidence.cells;
      const when =
        evidence.atMinute === undefined ? 'Fire has broken out' : `At minute ${evidence.atMinute}, fire breaks out`;
      return `${when} at (${first?.x}, ${first?.y})${others.length > 0 ? ` and ${others.length} more` : ''}.`;
    }
    case 'out-of-service':
      return `${evidence.unit} is out of service.`;
    case 'back-in-service':
      return `${evidence.unit} is back in service.`;
    case 'shelter-capacity':
      return `${evidence.shelter} now has ${evidence.places} places.`;
    case 'official-alert':
      return describeAlertEvidence(evidence);
    case 'observation':
      return `Only ${evidence.agent} learns this: ${describeFact(evidence.fact)}`;
  }
}
