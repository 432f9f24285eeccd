import type { Clause } from './clauses.ts';
import { everywhere, phrases } from './words.ts';

/**
 * What words say of a topic. `likely` denies nothing, but says something of it that the rules do not know. `unclear` has
 * a denial or an ending that may or may not be about it. A model can settle those two. `unsaid` speaks of it without
 * saying that it is so now: a question, a fear, a memory or a drill.
 */
export type Stance = 'so' | 'not' | 'likely' | 'unclear' | 'unsaid';

const any = (words: string): string => `(?:${words.replaceAll(' ', '|').replaceAll('_', ' ')})`;
const run = (words: string): string => `(?: ${any(words)})*`;

const NEGATION = phrases(
  any(
    'no not never nothing nobody none neither nor without zero nil negative nope doubt hardly unable failed deny denies denied absence absent lack yet_to little_sign far_from',
  ),
);
const FOUND = 'see saw seen seeing find found smell smelled smelt detect detected spot spotted notice noticed';
const TRACE =
  'any sign signs trace traces evidence indication drop wisp hint of more longer visible actual real active open further';
const LISTED = 'T\\d+ or nor';

/** The words before a topic that deny it. Few may stand between, so that "can not stop the fire" denies nothing. */
const DENIED_BEFORE = phrases(
  `${any('no zero nil without neither')}${run(`${TRACE} of_an? ${LISTED} taking_on on P\\d+`)}$`,
  `${any('not never nothing nobody none doubt')}${run(`${TRACE} a an ${LISTED} ${FOUND} think believe there is are was be been has have had got actually really even on in at the_P\\d+ P\\d+ anything anyone taking catch caught whatsoever full that true appear seem to`)}$`,
  `${any('free clear')} of${run(LISTED)}$`,
  `${any('negative cancel disregard ignore forget ruled_out false')}${run('on the that my report reports of a about call')}$`,
);

/** What may stand between a topic and the verb that is about it. */
const SUBJECT = `^${run('in on at of from inside near down up the P\\d+ T\\d+ and or report reports alarm call here there that we i reported had')}`;
const AUXILIARY = run(
  'is are was were has have had been got now all just already finally fully completely totally definitely successfully since seems appears looks to be turned_out_to a an itself',
);
const UNTRUE = any(
  'false_alarm false hoax prank joke mistake error misunderstanding unfounded untrue incorrect wrong ruled_out cancelled canceled negative none nil',
);
const DENIED_AFTER = new RegExp(
  `${SUBJECT}${AUXILIARY} (?:${UNTRUE}|free|no more|not${run('been')} ${any('there real true found seen present detected happening')}|(?:just |only )?(?:steam|dust|condensation))(?: |$)`,
);

const ENDING = phrases(
  any(
    'extinguished doused quenched smothered patched plugged sealed fixed repaired resolved sorted handled dealt_with taken_care_of took_care_of ended ceased finished died dispersed dissipated subsided drained put_out put_it_out knocked_down stopped cleared dry no_more any_more',
  ),
  `${any('is are was were been now all went')} ${any('out over gone done dead history')}(?! (?:of|up|the|my|our|cold))`,
);
/** With these, an ending has not come. */
const NOT_YET = phrases(
  any(
    'not never unable failed almost nearly partly mostly far_from trying try tried attempting need needs must help before until being to_be will nobody nothing',
  ),
);
const REMEDY = `${any('stop stopped stopping put extinguish extinguished control contain contained patch patched plug plugged seal sealed fix fixed fight fighting reach clear cleared clearing cope coping keep keeping hold holding slow slowing handle get go going dying out over gone')}`;
const PERSISTS = phrases(
  `${any('not never unable failed')}${run('to be been able manage managed seem yet even really get it')} ${REMEDY}`,
);

const QUESTION = new RegExp(
  `^(?:(?:so|hey|hi|hello|um|uh|ok|okay|well) )*(?:${any('is are was were has have had did do does can could should will would')} (?:not )?${any('there the it that this you we i they he she any anyone anybody anything someone somebody something a an my P\\d+')}|${any('what where when why how which who whose any anyone anybody')})(?: |$)`,
);
const SUPPOSED = phrases(
  any(
    'if unless whether in_case in_the_event suppose supposing imagine pretend assume assuming hypothetically let_is_say lets_say dreamt dreamed wonder wondering wish',
  ),
);
const HEDGE = phrases(`${any('might may could must')} ${any('be have')}(?! a (?:risk|danger))`);
const FORESEEN = phrases(
  `${any('will would could might may should')}(?! not)`,
  any(
    'going_to about_to likely_to risk danger chance threat prevent prevented preventing avoid avoided nearly almost worried worry fear afraid to_stop_an? to_fight_an? scared expect expecting before hope',
  ),
  `${any('check checking look looking watch watching search searching inspect test ready prepare prepared')} ~ for`,
  `${any('confirm verify ensure make_sure tell_me let_me_know find_out')}`,
);
const FORESEEN_AFTER = new RegExp(
  `${SUBJECT} (?:${any('would could might may')}(?! be (?:spreading|getting))|is what|waiting to happen|(?:is )?${any('possible likely unlikely expected risk hazard')})(?: |$)`,
);
const PAST = phrases(
  `(?<!(?:since|for the|in the) )(?:yesterday|last ${any('year month week night winter summer spring autumn time trip voyage crossing ship season christmas monday tuesday wednesday thursday friday saturday sunday')})`,
  `${any('years? months? weeks? days?')} ${any('ago back')}|(?:in|back in) (?:19|20)\\d\\d|used to|as a child|the other day|tomorrow|next ${any('week month year')}`,
);
const WAS = phrases(`${any('was were had')}${run('a an some on in')}$`);
const THOUGHT = phrases(any('thought believed assumed mistook took_for'));
const DRILL = phrases(
  any(
    'drill drills exercise training practice practising practicing rehearsal rehearsing simulate simulated simulating simulation test testing class lesson filming movie pretending',
  ),
);
const EXCEPTION = phrases(
  any(
    'except apart_from other_than besides like_this like_it this_big this_bad so_much so_big as_big as_bad such before earlier at_first',
  ),
);

const TAKEN_BACK = phrases(
  any(
    'false_alarm all_clear never_mind nevermind scratch_that belay_that cancel_that disregard ignore_that forget_it my_mistake my_bad i_was_wrong i_was_mistaken stand_down just_kidding only_joking just_joking hoax prank',
  ),
  any(
    'take_back take_it_back take_that_back retract withdraw imagined imagining seeing_things made_up made_it_up exaggerated bogus fake myth',
  ),
  `${any('only just was')} ${any('steam dust condensation')}`,
  `${any('found saw see find')} ${any('none nothing')}$`,
);
const BARE_DENIAL = new RegExp(
  `^(?:${any('there it that i we is was are can could did do have')} )*${any('no not none nothing negative nope')}${run('there is was one any anything it so true see find found really at all here now more longer')}$`,
);
const ALL_WELL = phrases(
  `^(?:it|that|all|everything|he|she|things) ~ ${any('fine ok okay safe normal clear better calm calmed quiet awake')}`,
  'no need',
  'no longer needed',
);
const GOES_ON = phrases(
  any('again restarted reignited rekindled reopened returned flared spreading growing worse rising still'),
  `${any('is came come comes has')} back`,
);
const DISPUTED = phrases(any('wrong lie lying lied mistaken untrue not_true nonsense there_is now'));

const KNOWN_THING =
  /(?:^| )(?:the|that|this)(?: (?!(?:is|are|has|have|was|on|in)(?: |$))(?:[a-z]+ (?=called))?(?:P\d+|called|reported|supposed|alleged|small|little|big|earlier))?$/;
const BARE_LEAD = new RegExp(
  `^(?:(?:${any('it is i we can see smell hear about report reporting with in on at from of by')}) )*(?:the|that|this)(?: P\\d+)?$`,
);
const SUBJECT_LEAD =
  /^(?:(?:a|an|some|P\d+)(?: |$))*$|(?:reports?|rumou?rs?|talk|word|news|claims?) (?:of|about)(?: an?)?$/;
const WORSENS = phrases(
  any('again back still worse bad serious huge big bigger heavy thick thicker dense deep deeper everywhere fast high'),
  any(
    'spread spreads spreading growing grown rising risen raging roaring reached reaching started starting begun broke_out broken_out erupted flared restarted returned reopened',
  ),
  any(
    'coming pouring gushing rushing spraying seeping shooting billowing drifting rolling filling filled getting entering going_off went_off sounding ringing beeping blaring',
  ),
  any(
    'reported seen spotted sighted detected confirmed found happened happening occurred underway in_progress up_to over_the through',
  ),
);

const count = (pattern: RegExp, text: string): number => text.match(everywhere(pattern))?.length ?? 0;

/** What one clause says of the topic that is marked `token` in it. */
export function stanceIn({ text, asked }: Clause, token: string, ends: RegExp | undefined): Stance {
  const [lead = '', after = ''] = ` ${text} `.split(` ${token} `).map((part) => part.trim());
  const before = lead.replace(HEDGE, 'is');
  const rest = after && ` ${after}`;
  if (asked || QUESTION.test(text) || SUPPOSED.test(before) || PAST.test(text)) return 'unsaid';
  const own = `${before} ${token}${rest}`;
  const negations = count(NEGATION, own.replace(/ nor /g, ' or '));
  if (PERSISTS.test(own))
    return negations === 1 && !/(?:^| )(?:get|go|going|keep|hold) (?:on|a) T\d/.test(own) ? 'so' : 'unclear';
  if (FORESEEN.test(before) || FORESEEN_AFTER.test(rest)) return 'unsaid';

  const ended = ends !== undefined && hasEnded(before, rest, ends);
  if (ended || ENDING.test(own.replace(/ any more$|no more (?=T\d)/, ''))) {
    if (negations > 0 || GOES_ON.test(own)) return 'unclear';
    if (NOT_YET.test(own)) return /(?:^| )(?:almost|nearly|trying|attempting|help) /.test(own) ? 'so' : 'unclear';
    return ended ? 'not' : 'unclear';
  }
  if (DENIED_BEFORE.test(before) || DENIED_AFTER.test(rest))
    return negations > 1 || EXCEPTION.test(own) || GOES_ON.test(rest) ? 'unclear' : 'not';
  if (negations > 0 || phrases(UNTRUE).test(own) || TAKEN_BACK.test(own)) return 'unclear';
  if (THOUGHT.test(before)) return 'unclear';
  return (ends && WAS.test(before)) || !isPlain(before, rest) ? 'likely' : 'so';
}

/**
 * "A fire" and "on fire" tell of one. "The fire" takes it as known, so that the news is in the verb, and the same
 * holds for a topic that is the subject of a verb. The rules must know such a verb.
 */
function isPlain(before: string, after: string): boolean {
  const verb = after.replace(new RegExp(`${SUBJECT}(?= |$)`), '').replace(/ X/g, '');
  const hasOtherVerb = /(?:^| )(?:that|which|what|was|were|turned|proved)(?: |$)/.test(after);
  if (WORSENS.test(verb.split(' ').slice(0, 5).join(' ')) && !/(?:^| )(?:that|which)(?: |$)/.test(after)) return true;
  if (KNOWN_THING.test(before)) return verb === '' && BARE_LEAD.test(before);
  const isSubject = SUBJECT_LEAD.test(before) && /^ (?:(?:is|are|has|have) (?!(?:in|on|at) )|\w+ed(?: |$))/.test(verb);
  return !isSubject && !hasOtherVerb;
}

/** "Over" ends nothing in "over our heads", nor "gone" in "gone black". */
const AFTER_AN_END = `(?<!over(?= (?:in|on|at|here|by) ?))(?: (?:${any('now already completely again here finally for_good T\\d+ X')}|(?:in|on|at|from)(?: the)? P\\d+))*(?: by .*)?$`;

function hasEnded(before: string, after: string, { source }: RegExp): boolean {
  // "A fire out on the deck" is a new one.
  if (/(?:^| )(?:an?|some|there is)$/.test(before) && /^ (?:out|over)(?: |$)/.test(after)) return false;
  const end = `(?:${source})`;
  // "Put out the fire" is an order unless somebody did it.
  const doer = `(?:^(?!put|pump|clear)|[^ ] )`;
  return (
    new RegExp(`${SUBJECT}${AUXILIARY} ${end}${AFTER_AN_END}`).test(after) ||
    new RegExp(
      `${doer}(?<!(?:broke|break|breaks|broken|breaking|look|watch|get|all|is|are) )(?!out|over|gone|off|dry|clear )${end}${run('the that a all up P\\d+')}$`,
    ).test(before) ||
    new RegExp(`${doer}put out${run('the that a P\\d+')}$`).test(before)
  );
}

/** What a later clause, with no topic of its own, makes of what was said. */
export function stanceAfter(stance: Stance, { text, link, asked }: Clause, ends: RegExp | undefined): Stance {
  if (asked || QUESTION.test(text) || SUPPOSED.test(text) || FORESEEN.test(text)) return stance;
  const negated = NEGATION.test(text);
  const aboutIt =
    /(?:^| )(?:it|that|they|them|he|she|now|all)(?: |$)|^(?:is|was|has|have) /.test(text) || !text.includes(' ');
  if (TAKEN_BACK.test(text)) return negated && !/(?:none|nothing|never mind)$/.test(text) ? 'unclear' : 'not';
  if (stance === 'unsaid') return stance;
  if (PAST.test(text) && !text.includes('P')) return stance === 'not' ? stance : 'unclear';
  if (aboutIt && !negated && GOES_ON.test(text) && !ENDING.test(text) && !ALL_WELL.test(text))
    return stance === 'not' && !/^(?:now )?(?:it|that|they) /.test(text)
      ? 'unclear'
      : stance === 'not' && /still/.test(text)
        ? 'unclear'
        : 'so';
  if (aboutIt && PERSISTS.test(text)) return stance === 'not' ? 'unclear' : stance;
  if (stance !== 'not' && /^(?:it|that) (?:is|was|turned out to be) (?:only|just) (?!a (?:small|little))/.test(text))
    return 'unclear';
  if (stance === 'not') return link === 'until' || (link === 'but' && DISPUTED.test(text)) ? 'unclear' : stance;
  if (aboutIt && ends && !negated && !NOT_YET.test(text)) {
    const end = `(?:${ends.source})`;
    const over = new RegExp(
      `^(?:now )?(?:it|that)${AUXILIARY} ${end}${run('now already')}$| ${end} it(?: |$)| (?:put|got) it ${end}`,
    );
    if (over.test(text)) return 'not';
  }
  const mayEnd = aboutIt && ENDING.test(text) && !/^(?:they|he|she) (?:is|are) (?:all )?out/.test(text);
  return mayEnd || (link !== 'and' && BARE_DENIAL.test(text)) || ALL_WELL.test(text) ? 'unclear' : stance;
}

/** What a clause with no topic makes of all that follows it, as "False alarm" or "Last year" does. */
export function stanceBefore(stance: Stance, { text }: Clause): Stance {
  if (/^(?:suppose|imagine|pretend|hypothetically|what if|(?:let is|lets) say)(?: |$)/.test(text)) return 'unsaid';
  return (stance === 'so' || stance === 'likely') && (TAKEN_BACK.test(text) || PAST.test(text)) ? 'unclear' : stance;
}

export function isDrill(clauses: Clause[]): boolean {
  return clauses.some(({ text }) => DRILL.test(text));
}

/** Of words that name no topic, for when one is known in another way. */
export function stanceOfAll(clauses: Clause[]): Stance {
  const [first] = clauses;
  if (!first) return 'so';
  const isIdle = ({ text, asked }: Clause): boolean =>
    asked || QUESTION.test(text) || SUPPOSED.test(text) || PAST.test(text);
  if (isDrill(clauses) || isIdle(first)) return 'unsaid';
  if (clauses.some(({ text }) => /(?:^| )(?:false alarm|all clear)(?: |$)/.test(text) && !NEGATION.test(text)))
    return 'not';
  const doubts = [NEGATION, ENDING, TAKEN_BACK, ALL_WELL, FORESEEN];
  return clauses.some(({ text }) => doubts.some((doubt) => doubt.test(text))) ? 'unclear' : 'so';
}
