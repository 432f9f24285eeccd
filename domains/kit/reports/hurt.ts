import { everywhere, phrases, plainOf } from './words.ts';

const HARMED = '(?:hurt|injured|harmed|wounded|trapped|bleeding|killed)';
const HARM = '(?:injuries|injury|casualties|casualty|victims)';
const BEING =
  '(?: (?:is|are|was|were|has|have|been|got|seems|seem|looks|appears|to|be|else|here|of|us|them|badly|seriously))*';

export const NOBODY_HURT = phrases(
  `(?:nobody|none|no people|no persons)${BEING} ${HARMED}(?: n?or ${HARMED})?(?: yet)?`,
  `(?:no|zero|without|not any) (?:reported |serious )?${HARM}(?: n?or ${HARM})?`,
  `(?:(?:i|we|he|she|they) )?(?:am|is|are|was|were) not ${HARMED}`,
  `(?:i )?do not think (?:anyone|anybody)${BEING} ${HARMED}`,
  'unhurt|uninjured|unharmed',
);

const ALL_WELL = phrases(
  '(?:everyone|everybody|we|all|they) (?:is|are) (?:all )?(?:ok|okay|fine|safe|alright|all right)',
);
const UNKNOWN = phrases(
  `(?:if|whether|is|was|maybe|might|may|could) (?:anyone|anybody|be) ~ ${HARMED}`,
  `(?:if|whether) ~ ${HARMED}`,
  `any ${HARM}`,
);
const SOMEBODY = phrases(
  `hurt|injured|wounded|bleeding|killed|unconscious|not breathing|${HARM}|man down`,
  '(?:is|are|got|been|badly) (?:burned|burnt|scalded)(?! (?:out|down|through|itself))',
  '(?:broken|broke|burned|burnt|cut) (?:his|her|my|their|a) (?:arm|leg|hand|hands|head|hip|ankle|wrist|face)',
  'broken (?:arm|leg|hip|ankle|wrist)',
);
const DOUBT = phrases('not|no|never|nobody|will|would|could|might|before');

/** Whether the words say that somebody is hurt, or null if they do not say. */
export function hurtIn(text: string): boolean | null {
  const plain = plainOf(text);
  const rest = plain.replace(everywhere(NOBODY_HURT), ',').replace(everywhere(UNKNOWN), ',');
  const says = (clause: string): boolean => SOMEBODY.test(clause) && !DOUBT.test(clause.replace('not breathing', ''));
  if (rest.split(/[.,?]| but | and /).some(says)) return true;
  return NOBODY_HURT.test(plain) || ALL_WELL.test(plain) ? false : null;
}
