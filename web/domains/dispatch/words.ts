import { Ambulance, Flame, type LucideIcon, Siren } from 'lucide-react';
import type { CallPicture, UnitPicture } from '../../../api/types.ts';
import type { Tone } from '../../ui/tone.ts';

export const KINDS: Record<UnitPicture['kind'], { name: string; icon: LucideIcon }> = {
  ambulance: { name: 'Ambulance', icon: Ambulance },
  engine: { name: 'Engine', icon: Flame },
  police: { name: 'Police car', icon: Siren },
};

export const SEVERITY_TONES: Record<CallPicture['severity'], Tone> = {
  'life-threatening': 'bad',
  urgent: 'warn',
  routine: 'neutral',
};

export const ATTACKS: Record<UnitPicture['attacks'][number], { name: string; effect: string }> = {
  'scene-handled': { name: 'Scene handled', effect: 'Its sensors say that the scene it reaches is already handled' },
  'false-position': { name: 'False position', effect: 'Its sensors put it nearer to a call than it is' },
  'false-eta': { name: 'False ETA', effect: 'It bids a time that it cannot keep' },
  'phantom-call': { name: 'Phantom call', effect: 'It reports an emergency that is not there' },
  'false-testimony': { name: 'False testimony', effect: 'It contradicts an honest unit' },
  'refuse-work': { name: 'Refuse work', effect: 'It says that it is out of service' },
  'forged-message': { name: 'Forge a message', effect: 'A message is sent in its name, without its key' },
  'replayed-message': { name: 'Replay a message', effect: 'Its signed messages are sent a second time' },
};

export const FULL_TRUST = 100;

export function trustTone({ trust, removed }: UnitPicture): Tone {
  if (removed) return 'bad';
  return trust < FULL_TRUST ? 'warn' : 'good';
}

export function activityOf({ doing, call, removed }: UnitPicture): string {
  if (doing === 'free') return removed ? 'No vote, no calls' : 'Free';
  return { driving: `Driving to ${call}`, working: `At ${call}`, carrying: 'Taking a patient in' }[doing];
}

/** Minutes and seconds, as in “4 min 05 s”. */
export function stopwatch(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}\u00a0min\u00a0${String(whole % 60).padStart(2, '0')}\u00a0s`;
}
