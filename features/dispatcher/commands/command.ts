import { plainOf } from '../../../domains/kit/reports/words.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import type { Control } from '../../../protocol/request.ts';
import type { StateAtEntry } from '../../../service/shapes/state.ts';
import { advanceBodySchema, speedSchema } from '../../../service/shapes/writes.ts';
import { type Prompt, readBack, withoutOpening } from '../answers.ts';
import { ORDERS } from '../readers/questions.ts';
import type { Awaits, DraftCommand } from '../shapes.ts';
import type { Panel } from '../understand.ts';
import { DURATION, inFigures, secondsIn, speedIn } from './amounts.ts';
import { splitReason } from './choosing.ts';
import { amendDecision, isDecision, promptForDecision } from './decision.ts';
import { amendTask, isTaskUpdate, promptForTask } from './task.ts';

/** As much of an incident as a command can be about. */
export type Board = Pick<StateAtEntry, 'name' | 'paused' | 'speed' | 'escalations' | 'tasks'>;

const POLITE =
  /^(?:(?:please|ok|okay|right|now|so|hey|um|uh|just|dispatcher|dispatch|control|(?:can|could|would|will) (?:you|we)|let is|lets|let us|(?:i|we) (?:want|need|would like)(?: you)? to|i will|go ahead and|time to) )+|(?: (?:please|now|for now|thanks|thank you|for me|again|for (?:a|1) (?:moment|bit|while|minute|second|sec)))+$/g;
const IT =
  '(?: (?:it|this|that|things|everything|(?:the |this )?(?:whole )?(?:incident|exercise|simulation|sim|run|scenario|game|negotiation|session|drill|thing)))?';
const CLOCK = '(?:the )?(?:clock|time|timer)';

const whole = (...forms: string[]): RegExp => new RegExp(`^(?:${forms.join('|')})$`);

/** Each is the whole of what is said, so that "do not pause" and "close the door" are none of them. */
const CONTROLS: Record<Control, RegExp> = {
  pause: whole(
    `(?:pause|suspend|freeze|halt)${IT}`,
    `put${IT} on hold`,
    'hold everything',
    'time ?out',
    'take a break',
  ),
  resume: whole(`(?:resume|continue|unpause|unfreeze|proceed|carry on|go on)(?: with)?${IT}`, '(?:keep|get) going'),
  step: whole(
    `(?:step|single step|(?:take |do )?(?:1|a|a single) (?:more )?step)(?: forward)?`,
    'next (?:step|exchange)',
  ),
  close: whole(
    `(?:close|end|finish|terminate|conclude)${IT}(?: out| down)?`,
    `(?:wrap|shut)${IT} (?:up|down)${IT}`,
    'endex',
  ),
};
const STOPS_CLOCK = whole(`(?:stop|pause|freeze|halt|hold) ${CLOCK}`);
const SETS_CLOCK = whole(
  `(?:start|restart|resume|unpause|run|play) ${CLOCK}(?: .*)?|play|let ${CLOCK} run(?: .*)?`,
  `(?:run|play|go)${IT} (?:at|in|to|back to) (?:.* )?(?:\\d.*|speed|real ?time)`,
  `(?:set|change|put|turn|increase|decrease|reduce|double|halve|make)(?: up| down)? (?:the )?(?:speed|clock|time|pace)(?: .*)?`,
  `(?:speed|slow)(?:${IT}| ${CLOCK}) (?:up|down)(?:${IT}| ${CLOCK})(?: (?:to|by|a) .*)?`,
  `(?:(?:go|run|make it)${IT} )?(?:a (?:bit|little) |twice |[\\d.]+ (?:times|x) )?(?:faster|quicker|slower|as fast)`,
  '(?:clock )?speed(?: to)?(?: [\\d.]+(?: x| times)?)?|[\\d.]+ (?:x|times)(?: speed)?|x [\\d.]+|(?:double|half|normal) speed|(?:back to )?real ?time',
);
const ADVANCES = whole(
  `(?:advance|skip|jump|fast forward|forward|move|go|wind|step|push|run)(?:${IT}| ${CLOCK})(?: (?:ahead|forward|forwards|on))?(?: by| for)?(?: the next| another)? ${DURATION}(?: (?:ahead|forward|on))?`,
  `(?:advance|fast forward|skip ahead|jump ahead|skip forward)(?:${IT}| ${CLOCK})(?: by)?(?: [\\d.]+| a bit)?`,
);
/** A model is not asked whether words with these are an order. */
const NO_ORDER =
  /\b(?:not|never|if|when|why|whether|back(?:wards?)? \d|rewind|ago|door|doors|vent|vents|valve|hatch|road|window)\b/;

/** To a model, a cry for help sounds much like an order to hurry. */
const DISTRESS = /\b(?:help|hurry|quick|quickly|come|send|emergency|mayday|urgent|hurt|trapped|ambulance|police)\b/;

const orderOf = (text: string): string =>
  inFigures(plainOf(splitReason(text)[0]))
    .replace(/ ?[.,?](?!\d)/g, '')
    .trim()
    .replace(POLITE, '');

/** An amount past its limit counts as not given, and the question for it states the limit. */
const clockAt = (speed: number | null): DraftCommand => ({
  kind: 'clock',
  speed: speedSchema.safeParse(speed).data ?? null,
});
const advanceBy = (seconds: number | null): DraftCommand => ({
  kind: 'advance',
  seconds: advanceBodySchema.shape.seconds.safeParse(seconds).data ?? null,
});
/** Punctuation is dropped from words, and a minus sign with it. */
const unlessNegative = (text: string, amount: number | null): number | null =>
  /(?:^|\s)[-−]\d|minus/.test(text) ? null : amount;

/** The command that the rules find in the words, if they are one. */
export function commandIn(text: string, { speed, escalations, tasks }: Board): DraftCommand | null {
  const order = orderOf(text);
  const kind = (Object.keys(CONTROLS) as Control[]).find((control) => CONTROLS[control].test(order));
  if (kind) return { kind };
  if (STOPS_CLOCK.test(order)) return clockAt(0);
  if (ADVANCES.test(order)) return advanceBy(unlessNegative(text, secondsIn(order)));
  if (SETS_CLOCK.test(order)) return clockAt(unlessNegative(text, speedIn(order, speed)));
  if (isTaskUpdate(text, order, tasks ?? []))
    return amendTask({ kind: 'task', task: null, status: null, note: null }, text, tasks ?? []);
  return isDecision(order, escalations)
    ? amendDecision({ kind: 'decide', option: null, reason: null }, text, order, escalations)
    : null;
}

/** The command that a model finds in words that the rules do not know. Amounts are still read by rule. */
export async function commandLike(text: string, { speed }: Board, panel: Panel): Promise<DraftCommand | null> {
  const order = orderOf(text);
  if (NO_ORDER.test(order) || DISTRESS.test(order) || !order.includes(' ')) return null;
  const statements = Object.entries(ORDERS).map(([id, said]) => ({ id, text: said }));
  const [kind, another] = (await panel.pick(text, statements)) as (keyof typeof ORDERS)[];
  if (!kind || another) return null;
  if (kind === 'advance') return advanceBy(unlessNegative(text, secondsIn(order)));
  if (kind === 'faster' || kind === 'slower') return clockAt(/\d/.test(order) ? null : speedIn(kind, speed));
  return { kind };
}

/** The command once the caller has answered, which may be another one. It is the same object if the answer told nothing. */
export function amendCommand(
  command: DraftCommand,
  { awaits, text }: { awaits: Awaits; text: string },
  board: Board,
): DraftCommand {
  if (command.kind === 'decide' && awaits === 'reason')
    return { ...command, reason: splitReason(`. ${text}`)[1] ?? text };
  if (command.kind === 'task' && awaits === 'note') return { ...command, note: text };
  const words = withoutOpening(text).replace(/^(?:but|make (?:it|that)|i meant?)\s+/i, '');
  const other = commandIn(words, board);
  if (other && other.kind !== command.kind) return other;
  const amended = withAnswer(command, words, board);
  return JSON.stringify(amended) === JSON.stringify(command) ? command : amended;
}

function withAnswer(command: DraftCommand, words: string, board: Board): DraftCommand {
  const order = orderOf(words);
  const amount = (read: number | null): number | null => (/\bnot\b/.test(order) ? null : unlessNegative(words, read));
  switch (command.kind) {
    case 'clock':
      return clockAt(/^stop\b/.test(order) ? 0 : amount(speedIn(order, board.speed)));
    case 'advance':
      return advanceBy(amount(secondsIn(order)));
    case 'decide':
      return amendDecision(command, words, order, board.escalations);
    case 'task':
      return amendTask(command, words, board.tasks ?? []);
    default:
      return command;
  }
}

function inWords(seconds: number): string {
  const [size, unit] = (
    [
      [3_600, 'hour'],
      [60, 'minute'],
    ] as const
  ).find(([each]) => seconds % each === 0) ?? [1, 'second'];
  return `${seconds / size} ${unit}${seconds === size ? '' : 's'}`;
}

/** Asks for what is missing, or reads the command back. A string says why there is nothing to do. */
export function promptForCommand(command: DraftCommand, board: Board, lastWords: string): Prompt | string {
  const confirm = (understood: string): Prompt => readBack(understood, 'Shall I do that?');
  switch (command.kind) {
    case 'pause':
      return confirm('Pause the incident, once the exchange under way has ended.');
    case 'resume':
      return confirm('Resume the incident.');
    case 'step':
      return confirm('Take one step, and then pause.');
    case 'close':
      return confirm(`Close the incident "${board.name}". It cannot be opened again.`);
    case 'clock': {
      if (command.speed === 0) return confirm('Stop the clock.');
      if (command.speed !== null)
        return confirm(`Run the clock at ${command.speed}×: ${inWords(command.speed)} of simulated time each second.`);
      const say = `At what speed? 1 is real time, 60 is a minute each second, and the most is ${LIMITS.fastestSpeed}.`;
      return { awaits: 'speed', say, choices: ['1x', '10x', '60x', 'Stop'] };
    }
    case 'advance': {
      if (command.seconds !== null)
        return confirm(`Move time on by ${inWords(command.seconds)}. It cannot be moved back.`);
      const say = `By how long? Give a number and its unit, up to ${LIMITS.advanceSeconds / 86_400} days.`;
      return { awaits: 'seconds', say, choices: ['1 minute', '5 minutes', '15 minutes'] };
    }
    case 'decide':
      return promptForDecision(command, board.escalations);
    case 'task':
      return promptForTask(command, board.tasks ?? [], lastWords);
  }
}
