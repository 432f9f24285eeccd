import type { Severity, UnitKind } from './kinds.ts';

interface CallType {
  label: string;
  severity: Severity;
  needs: UnitKind[];
}

const type = (label: string, severity: Severity, ...needs: UnitKind[]): CallType => ({ label, severity, needs });

/** Seeded demand draws each as often as the next. About half are medical, as in most fire and ambulance services. */
export const CALL_TYPES = {
  'cardiac-arrest': type('Cardiac arrest', 'life-threatening', 'ambulance'),
  'breathing-trouble': type('Breathing failure', 'urgent', 'ambulance'),
  fall: type('Fall', 'urgent', 'ambulance'),
  illness: type('Illness', 'routine', 'ambulance'),
  collision: type('Collision', 'urgent', 'ambulance', 'police'),
  'house-fire': type('House fire', 'life-threatening', 'ambulance', 'engine'),
  'rubbish-fire': type('Rubbish fire', 'routine', 'engine'),
  'fire-alarm': type('Fire alarm', 'urgent', 'engine'),
  'break-in': type('Break-in', 'urgent', 'police'),
  disturbance: type('Disturbance', 'routine', 'police'),
};
