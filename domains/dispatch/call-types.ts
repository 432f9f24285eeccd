import type { Severity, UnitKind } from './kinds.ts';

interface CallType {
  label: string;
  severity: Severity;
  needs: UnitKind[];
  /** What else a caller may say for it. */
  words: string[];
}

const type = (label: string, severity: Severity, needs: UnitKind[], words: string): CallType => ({
  ...{ label, severity, needs },
  words: words.split(', '),
});

/** Seeded demand draws each as often as the next. About half are medical, as in most fire and ambulance services. */
export const CALL_TYPES = {
  'cardiac-arrest': type(
    'Cardiac arrest',
    'life-threatening',
    ['ambulance'],
    'heart attack, collapsed, unconscious, not breathing, no pulse',
  ),
  'breathing-trouble': type(
    'Breathing failure',
    'urgent',
    ['ambulance'],
    'cannot breathe, cant breathe, choking, asthma, chest pain',
  ),
  fall: type('Fall', 'urgent', ['ambulance'], 'fell, fallen, injured, bleeding'),
  illness: type('Illness', 'routine', ['ambulance'], 'ill, sick, unwell, fever'),
  collision: type('Collision', 'urgent', ['ambulance', 'police'], 'crash, crashed, accident, collided, run over'),
  'house-fire': type('House fire', 'life-threatening', ['ambulance', 'engine'], 'fire, flames, burning, ablaze'),
  'rubbish-fire': type('Rubbish fire', 'routine', ['engine'], 'bin fire, trash fire, dumpster fire'),
  'fire-alarm': type('Fire alarm', 'urgent', ['engine'], 'smoke alarm, smoke'),
  'break-in': type('Break-in', 'urgent', ['police'], 'burglar, burglary, intruder, broke in, breaking in, robbery'),
  disturbance: type('Disturbance', 'routine', ['police'], 'fight, fighting, shouting, brawl'),
};
