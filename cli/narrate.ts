import { describeRule } from '../protocol/agreement.ts';
import { missesFloor } from '../protocol/forecast.ts';
import type { MessageKind } from '../protocol/message.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { clockTime } from '../service/viewing/clock-time.ts';
import { colour, inert } from './output.ts';

const VERBS: Record<MessageKind, [verb: string, paint: (text: string) => string]> = {
  PROPOSE: ['proposes', colour.cyan],
  COUNTERPROPOSE: ['counters', colour.cyan],
  CHALLENGE: ['challenges', colour.yellow],
  REQUEST_EVIDENCE: ['asks', colour.magenta],
  SHARE_EVIDENCE: ['shares', colour.magenta],
  ACCEPT: ['accepts', colour.green],
  WITHDRAW: ['withdraws', colour.yellow],
  ESCALATE: ['escalates', colour.red],
};

const VERB_WIDTH = 10;

function shortHash(hash: string | undefined): string {
  return hash?.slice(0, 7) ?? '';
}

/** Tells a record in a terminal, entry by entry. */
export class Narrator {
  readonly #nameWidth: number;
  #exchange = '';

  constructor(agents: string[]) {
    this.#nameWidth = Math.max(...agents.map((id) => id.length));
  }

  lines(entry: Entry): string[] {
    switch (entry.type) {
      case 'message':
        return [...this.#heading(entry.round, entry.data.envelope.exchange), ...this.#message(entry)];
      case 'message.dropped':
      case 'turn.failed': {
        const { agent, exchange, reason, detail } = entry.data;
        const verb = entry.type === 'turn.failed' ? 'fails' : 'dropped';
        return [
          ...this.#heading(entry.round, exchange),
          this.#turn(agent, colour.red(verb.padEnd(VERB_WIDTH)), inert(`${reason}: ${detail}`)),
        ];
      }
      default:
        return eventLines(entry);
    }
  }

  #heading(round: number | null, exchange: number): string[] {
    const isNew = this.#exchange !== `${round}.${exchange}`;
    this.#exchange = `${round}.${exchange}`;
    return isNew ? [colour.dim(`  exchange ${exchange}`)] : [];
  }

  #message({ data: { envelope, summary, disclosed } }: Entry<'message'>): string[] {
    const [verb, paint] = VERBS[envelope.kind];
    const words = summary ?? (envelope.planHash ? '' : envelope.text);
    const said = [colour.bold(shortHash(envelope.planHash)), inert(words)].filter((part, index) =>
      index === 0 ? envelope.planHash : part,
    );
    return [
      this.#turn(envelope.from, paint(verb.padEnd(VERB_WIDTH)), said.join('  ')),
      ...disclosed.map(({ text }) =>
        this.#turn('', colour.dim('discloses'.padEnd(VERB_WIDTH)), colour.dim(inert(text))),
      ),
    ];
  }

  #turn(agent: string, verb: string, rest: string): string {
    return `    ${inert(agent).padEnd(this.#nameWidth)}  ${verb}  ${rest}`;
  }
}

function eventLines(entry: Entry): string[] {
  const event = (label: string, paint: (text: string) => string, text: string): string[] => [
    `  ${paint(colour.bold(label))} ${inert(text)}`,
  ];
  switch (entry.type) {
    case 'round.started': {
      const terms = `state version ${entry.stateVersion}, ${describeRule(entry.data.rule)}${entry.data.protected ? ', protected' : ''}`;
      return ['', `${colour.bold(`Round ${entry.round}`)} ${colour.dim(inert(terms))}`];
    }
    case 'round.ended':
      return [
        colour.dim(
          `  Round ${entry.round} ${entry.data.outcome}${entry.data.stuck ? ': the incident is stuck' : ''}.${entry.data.interrupted ? ` ${inert(entry.data.reason ?? '')}` : ''}`,
        ),
      ];
    case 'time.advanced':
      return ['', colour.dim(`Simulated time is now ${clockTime(entry.data.toSeconds)}.`)];
    case 'clock.set':
      return event('Clock', colour.dim, `${entry.data.by} set its speed to ${entry.data.speed}.`);
    case 'clock.advanced':
      return event('Clock', colour.dim, `${entry.data.by} moved it on by ${clockTime(entry.data.seconds)}.`);
    case 'state.bumped':
      return event('Evidence', colour.yellow, `${entry.data.summary} The state version is now ${entry.stateVersion}.`);
    case 'evidence.noted':
    case 'evidence.queued':
    case 'evidence.rejected':
      return event(
        entry.type.replace('evidence.', 'Evidence '),
        colour.dim,
        `${entry.data.summary} ${entry.data.reason}`,
      );
    case 'acceptances.voided': {
      const voided = entry.data.acceptances.map(({ agent, planHash }) => `${agent} on ${shortHash(planHash)}`);
      return voided.length > 0 ? event('Acceptances voided', colour.yellow, voided.join(', ')) : [];
    }
    case 'plan.committed': {
      const { planHash, basis, acceptedBy, summary, forecast } = entry.data;
      const overruled = new Set(forecast.targets.filter(missesFloor).flatMap(({ agent }) => agent ?? []));
      const over = overruled.size > 0 ? `, below the floors of ${[...overruled].join(', ')}` : '';
      const chosen = `by ${basis === 'human' ? 'a person' : 'the standing instruction'} and not by agreement${over}`;
      const how = basis === 'agreement' ? `accepted by ${acceptedBy.join(', ')}` : chosen;
      return event('Committed', colour.green, `${shortHash(planHash)}, ${how}: ${summary}`);
    }
    case 'plan.rejected':
      return event(
        'Rejected',
        colour.red,
        `${shortHash(entry.data.planHash)}: ${entry.data.violations.map(({ message }) => message).join('; ')}`,
      );
    case 'escalation.raised':
      return event('Escalated', colour.red, entry.data.reason);
    case 'escalation.decided':
      return event('Decided', colour.green, `${entry.data.by} chose ${entry.data.choice}: ${entry.data.reason}`);
    case 'escalation.withdrawn':
      return event('Escalation withdrawn', colour.dim, entry.data.reason);
    case 'advisory.drafted':
      return event('Advisory drafted', colour.cyan, `for ${entry.data.audience}: ${entry.data.text.split('\n')[0]}`);
    case 'advisory.held':
      return event('Advisory held', colour.red, `for ${entry.data.audience}: ${entry.data.reason}`);
    case 'advisory.edited':
    case 'advisory.overruled':
    case 'advisory.approved':
    case 'advisory.rejected':
      return event(
        entry.type.replace('advisory.', 'Advisory '),
        colour.cyan,
        `${entry.data.advisoryId}, by ${entry.data.by}`,
      );
    default:
      return [];
  }
}
