import { BURNT_SMELL, CATCHES, FIRE_ENDS, FIRE_IDIOMS, FIRE_WORDS, SMOKE_WORDS } from '../kit/reports/fire.ts';
import type { Topic } from '../kit/reports/vocabulary.ts';
import { phrases } from '../kit/reports/words.ts';
import { CALL_TYPES } from './call-types.ts';

const list = (words: string): string[] => words.split(', ');

const VEHICLE =
  '(?:car|cars|van|vans|bus|truck|lorry|taxi|tram|motorbike|motorcycle|bike|vehicle|vehicles|driver|scooter)';
const RUBBISH =
  '(?:bin|bins|dustbin|junk|skip|dumpster|trash|rubbish|garbage|litter|refuse|recycling|waste|tyres|tires)';
const BURNS = `(?:${FIRE_WORDS.join('|')}|smouldering|smoldering|${CATCHES})`;
const NO_BUILDING = '(?!.*(?:^| )(?:spread|spreading|house|home|building|roof|flat)(?: |$))';

/** How callers speak of each type of call. */
const SPOKEN: Record<keyof typeof CALL_TYPES, Omit<Topic, 'id' | 'label'>> = {
  'cardiac-arrest': {
    statement: 'Somebody is unconscious, or their heart has stopped.',
    words: list(
      'heart attack, cardiac, collapsed, unconscious, unresponsive, not breathing, stopped breathing, no longer breathing, no pulse, no heartbeat, not conscious, not responding, cpr, passed out, out cold, keeled over, lifeless, defibrillator, chest compressions, not responsive, fainted, blacked out',
    ),
    pattern: phrases(
      'heart (?:has |is )?(?:stopped|gave out)|(?:clutching|clutched|grabbed) (?:his|her|their) chest',
      '(?:can|will) not (?:wake|rouse|respond)(?: up)?',
      '(?:can|does|do) not (?:find|feel|have) a pulse',
    ),
    covers: ['breathing-trouble', 'fall', 'illness'],
    medical: true,
  },
  'breathing-trouble': {
    statement: 'Somebody is struggling to breathe.',
    words: list(
      'cannot breathe, cannot breath, choking, asthma, chest pain, chest pains, wheezing, gasping, breathless, suffocating, hyperventilating, asthmatic, anaphylaxis, laboured breathing, labored breathing',
    ),
    pattern: phrases(
      '(?:short|shortness|out) of breath|(?:trouble|difficulty|problems) breathing|breathing (?:trouble|difficulty|difficulties|problems)',
      '(?:struggling|fighting|hard|unable) (?:to breathe?|for (?:air|breath))|can (?:hardly|barely) breathe?',
      'can not (?:catch|get) (?:his |her |my |their )?(?:breath|air)|not breathing (?:properly|well|right)|(?:throat|airway) is (?:closing|swelling)|stuck in (?:his|her|my|their) throat|(?:chest is tight|tight chest)',
    ),
    covers: ['illness'],
    medical: true,
  },
  fall: {
    statement: 'Somebody has fallen or is injured.',
    words: list('fell, fallen, injured, bleeding, tripped, slipped, tumble, tumbled, toppled, falls'),
    pattern: phrases(
      '(?:broken?|hurt|cut|twisted|sprained) (?:(?:his|her|my|their|a) )?(?:arm|leg|hip|ankle|wrist|head|back)',
      '(?:came|come|dropped|thrown) (?:off|from) (?:a|the|his|her) (?:ladder|roof|scaffold|scaffolding|horse|wall|balcony)',
      'lost (?:his|her|my|their) (?:footing|balance)',
    ),
    medical: true,
  },
  illness: {
    statement: 'Somebody is ill.',
    words: list(
      'ill, sick, unwell, fever, feverish, poorly, vomiting, throwing up, puking, dizzy, nauseous, diarrhoea, diarrhea, seizure, flu, food poisoning, high temperature, headache, migraine, cramps, stomach ache, stomach pain, under the weather',
    ),
    pattern: phrases(
      'not (?:feeling|feel|very|at all) (?:well|good)|(?<=(?:is|am|really) )not well|burning up(?= with)',
    ),
    medical: true,
  },
  collision: {
    statement: 'There has been a road accident.',
    words: list(
      'crash, crashed, accident, collided, run over, ran over, pile up, rear ended, t boned, head on, hit and run, fender bender, wreck, overturned, prang, rta, rtc, mva, slammed into, sideswiped, jackknifed',
    ),
    pattern: phrases(
      `(?:hit|struck|knocked (?:down|over|off))(?= ~ by an? ${VEHICLE})`,
      `(?<=${VEHICLE} (?:has |have |just )*)(?:vs|versus|hit|struck|rolled|flipped|(?:smashed|slammed|ploughed|plowed|went|drove|ran) into|smash|(?:came|come|went|gone) off the road)`,
      `(?:driven|drove|reversed|ran) into(?= ~ ${VEHICLE})|(?<=${VEHICLE} (?:is )?)(?:in (?:a|the) ditch|wrapped a?round)`,
    ),
    covers: ['fall'],
  },
  'house-fire': {
    statement: 'A building is on fire.',
    words: FIRE_WORDS,
    pattern: phrases(
      CATCHES,
      '(?<=(?:fire|flames|blaze) .*)spread(?:ing)? to (?:the|a|my|our) (?:house|home|building|roof|flat)',
    ),
    ends: FIRE_ENDS,
    covers: ['fire-alarm', 'rubbish-fire', 'fall', 'breathing-trouble', 'illness'],
  },
  'rubbish-fire': {
    statement: 'A bin or some rubbish is on fire.',
    words: list('bin fire, trash fire, dumpster fire, skip fire, garbage fire'),
    pattern: phrases(
      `(?<=(?:^| )${RUBBISH}(?: [^ .,?]+){0,6} )${BURNS}${NO_BUILDING}`,
      `(?<!(?:house|home|building|roof|flat) .*)${BURNS}(?= (?:(?:in|to|from|coming|out|a|an|the|some|wheelie|pile|heap|of) )*${RUBBISH}(?: |$))${NO_BUILDING}`,
    ),
    ends: FIRE_ENDS,
    covers: ['fire-alarm'],
  },
  'fire-alarm': {
    statement: 'A fire alarm is sounding, or there is smoke.',
    words: [
      ...SMOKE_WORDS,
      ...list('fire alarms, smoke alarm, smoke alarms, smoke detector, smoke detectors, fire bell, fire panel'),
    ],
    pattern: phrases(BURNT_SMELL),
    ends: phrases('stopped|reset|silenced|cleared|over'),
  },
  'break-in': {
    statement: 'Somebody has broken in to steal.',
    words: list(
      'burglar, burglars, burglary, burgled, burglarized, intruder, intruders, broke in, broke into, broken in, broken into, breaking in, breaking into, break into, robbery, robbed, robbing, thief, thieves, ransacked, prowler, looting, home invasion, raiding',
    ),
    pattern: phrases(
      '(?:forcing|forced|jemmying|jimmying|prying|kicked in|kicking in|picking|smashed) (?:open )?(?:the|a|my|our) (?:(?:back|front|side) )?(?:door|window|lock)',
      '(?<=door (?:is |has |was )?(?:been )?)(?:kicked in|forced)|climbing (?:in|through)(?= ~ window)',
    ),
  },
  disturbance: {
    statement: 'People are fighting or making trouble.',
    words: list(
      'fight, fighting, shouting, yelling, brawl, brawling, punch up, scuffle, riot, rioting, rowdy, kicking off, assault, assaulted, loud music, blasting music, arguing, argument, aggressive, violent, punches, punching, causing trouble, altercation',
    ),
    pattern: phrases('beating(?= ~ up)|throwing (?:bottles|stones|bricks|things)'),
    ends: phrases('over|stopped|ended|finished|broken up|broke up|calmed down'),
  },
};

export const CALL_TOPICS: Topic[] = Object.entries(CALL_TYPES).map(([id, { label }]) => ({
  id,
  label,
  ...SPOKEN[id as keyof typeof CALL_TYPES],
}));

export const CALL_IDIOMS = phrases(
  ...FIRE_IDIOMS,
  'sick (?:of|and tired)|ill(?= (?:be|call|wait|go|get|stay|try|meet))|by accident|fell (?:asleep|behind|out with|in love)|slipped my mind|break in the',
  '(?:computer|laptop|phone|app|system|market) (?:has )?crashed|(?:tree|branch|leaves|prices|snow|rain) (?:has |have |is )?(?:fell|fallen)|fallen (?:tree|branch|leaves)',
  '(?:roof|wall|ceiling|building|floor|bridge|deal) (?:has |is )?collapsed|(?:fight|fighting)(?= the (?:fire|flames|blaze))|(?:shouting|yelling) for help',
);
