import { plainOf } from '../../../domains/kit/reports/words.ts';
import { HOLD, RENEGOTIATE } from '../../../protocol/standing-options.ts';
import type { OpenEscalation } from '../../../service/shapes/summary.ts';
import { type Prompt, readBack } from '../answers.ts';
import type { DraftCommand } from '../shapes.ts';
import { mostAlike, numberIn, sharesWords, splitReason } from './choosing.ts';

export type Decide = Extract<DraftCommand, { kind: 'decide' }>;
type Offer = NonNullable<Decide['option']> & { label: string };

const DECIDES =
  /^(?:choose|pick|select|decide|answer|approve|prioriti[sz]e|go (?:with|for)|option \w+|(?:take|use|accept) (?:option|plan|the \w+ (?:option|plan|one)))\b/;
const SENDS_BACK =
  /^(?:renegotiate|negotiate again|(?:have |hold )?another round|send (?:it|this|that|them) back|(?:let|have) the agents (?:try|talk) again)\b/;
/** These choose only while there is a question. */
const ANSWERS = /^(?:hold|order nothing|plan \d+)\b|\b(?:first|priority|waits?)$/;
const AGAINST = /\b(?:not|no|never|except|but|instead|over|than|before|after|waits?|last|later|reject|leave)\b/;

function offersOf(escalations: OpenEscalation[]): Offer[] {
  return escalations.flatMap(({ id: escalationId, stateVersion, options }) =>
    options.map(({ id: choice, label }) => ({ escalationId, stateVersion, choice, label: label.replace(/\.$/, '') })),
  );
}

export function isDecision(order: string, escalations: OpenEscalation[]): boolean {
  return DECIDES.test(order) || SENDS_BACK.test(order) || (escalations.length > 0 && ANSWERS.test(order));
}

/** Every option may name the same things, so only what it starts with, and does, tells it from the others. */
function offerIn(text: string, order: string, offers: Offer[]): Offer | undefined {
  const numbered = offers[numberIn(text)];
  const only = (found: Offer[]): Offer | undefined => (found.length === 1 ? found[0] : undefined);
  if (SENDS_BACK.test(order)) return only(offers.filter(({ choice }) => choice === RENEGOTIATE.id));
  if (numbered && /^\s*\d/.test(text)) return numbered;
  const waiting = (label: string): string => /, and (.*) waits$/.exec(label)?.[1] ?? '';
  const [, waits] = /^(?!.*\b(?:not|never)\b)(.*) waits?$/.exec(order) ?? [];
  if (waits && !/\b(?:and|first|to \w+ \w+ \w+)\b/.test(waits))
    return only(offers.filter(({ label }) => sharesWords(waiting(label), waits)));
  if (AGAINST.test(order)) return undefined;
  const named = only(offers.filter(({ choice }) => ` ${order} `.includes(` ${plainOf(choice)} `)));
  if (named ?? numbered) return named ?? numbered;
  const deed = ({ choice, label }: Offer): string =>
    choice === HOLD.id ? label : label.replace(/, and .* waits$/, '');
  return only(mostAlike(offers, deed, order).filter((offer) => sharesWords(deed(offer), order)));
}

export function amendDecision(decide: Decide, text: string, order: string, escalations: OpenEscalation[]): Decide {
  const [choosing, reason] = splitReason(text);
  const { label: _label, ...option } = offerIn(choosing, order, offersOf(escalations)) ?? {};
  return { ...decide, option: 'choice' in option ? option : null, reason: reason ?? decide.reason };
}

/** A string says why there is nothing to ask. */
export function promptForDecision({ option, reason }: Decide, escalations: OpenEscalation[]): Prompt | string {
  const offers = offersOf(escalations);
  if (offers.length === 0) return 'Nothing is waiting for a decision.';
  const chosen = offers.find(
    ({ escalationId, choice }) => escalationId === option?.escalationId && choice === option.choice,
  );
  if (!chosen) {
    const say = `${escalations.map((escalation) => escalation.reason).join(' ')} Which do you choose?`;
    return { awaits: 'option', say, choices: offers.map(({ label }, at) => `${at + 1}. ${label}`) };
  }
  if (reason === null)
    return { awaits: 'reason', say: `${chosen.label}. What is your reason? It goes in the record.`, choices: [] };
  return readBack(`Decide: ${chosen.label}. Your reason: "${reason}".`, 'Shall I record that in your name?');
}
