import { expect } from 'vitest';
import { compose, signMessage } from '../../protocol/compose.ts';
import { checkRecord } from '../simulation/checker.ts';
import { Deployment, KEYS } from '../simulation/deployment.ts';
import { levee } from '../simulation/levee.ts';

const MOST_STEPS = 5_000;

/** Both agents agree on a height in one exchange. */
export const agreeOn = (height) => ({
  a: `PROPOSE ${height}, ACCEPT ${height}`,
  b: `PROPOSE ${height}, ACCEPT ${height}`,
});

/** Signs words such as "CHALLENGE 2 need:b b:1": the kind, a levee's height, the grounds, and what is cited. */
export function say(view, words, index = 0) {
  const [kind, ...rest] = words.split(' ');
  const speech = { kind, text: '' };
  if (/^\d+$/.test(rest[0])) speech.plan = { height: Number(rest.shift()) };
  if (kind === 'CHALLENGE' && rest.length > 0) speech.grounds = rest.shift();
  return signMessage(compose(levee, view, { ...speech, cites: rest }, index), KEYS.agent(view.self.id));
}

/**
 * An incident in the levee world, with voters a and b, whose events happen in order unless a test holds them back.
 * `says` gives turns by "round.exchange" and agent: words, "FAIL", or a function of the view. Others are silent.
 */
export class Story extends Deployment {
  #held = [];

  constructor(says = {}, { domain = levee, keepOpen = true, happens, ...fields } = {}) {
    const voters = [{ id: 'a' }, { id: 'b' }];
    const scenario = levee.scenarioSchema.parse({ domain: 'levee', name: 'A story', voters, ...fields });
    const views = [];
    const takeTurn = (view) => {
      views.push(view);
      const turn = says[`${view.round}.${view.exchange}`]?.[view.self.id] ?? (() => ({}));
      if (turn === 'FAIL') return { messages: [], failure: { reason: 'timeout', detail: 'No reply.' } };
      if (typeof turn === 'function') return { messages: [], ...turn(view) };
      return { messages: turn.split(', ').map((words, index) => say(view, words, index)) };
    };
    super({ domain, scenario, keepOpen, happens, takeTurn });
    this.views = views;
  }

  /** Runs until the `nth` event with this label is next or, without one, until nothing is left. */
  async run(label = null, nth = 1) {
    for (let steps = 0, seen = 0; this.pending.length > 0; steps++) {
      if (this.pending[0].label === label && ++seen === nth) return this;
      expect(steps, 'the story does not end').toBeLessThan(MOST_STEPS);
      await this.step();
    }
    expect(label, 'the story ended before this event').toBeNull();
    return this;
  }

  /** Keeps the next event from happening until `release`. */
  hold() {
    this.#held.push(this.pending.shift());
    return this;
  }

  release() {
    this.pending.push(...this.#held.splice(0));
    return this;
  }

  report(id, kind, value, who = undefined) {
    this.request(id, { by: 'ana', kind: 'evidence', evidence: { id, kind, value, who } });
    return this;
  }

  control(control) {
    this.request(`control-${this.record.requests.size}`, { by: 'ana', kind: 'control', control });
    return this;
  }

  decide(id, choice, { escalationId = 'escalation-1', stateVersion = 1 } = {}) {
    const decision = { id, escalationId, stateVersion, choice };
    this.request(id, { by: 'ana', kind: 'decision', decision, reason: 'It is the least bad.' });
    return this;
  }

  find(type) {
    return this.record.entries.filter((entry) => entry.type === type).map(({ data }) => data);
  }

  /** Runs to the end, and expects this record. */
  async gives(transcript) {
    await this.run();
    const lines = transcript.trim().split('\n');
    expect(transcribe(this.record.entries)).toEqual(lines.map((line) => line.trim()));
    expect(checkRecord(this.record.entries, this.acknowledged)).toEqual([]);
    return this;
  }
}

/** A line an entry, but one for a whole exchange. */
function transcribe(entries) {
  const heights = new Map(
    entries.flatMap(({ data }) => (data.envelope?.plan ? [[data.envelope.planHash, data.envelope.plan.height]] : [])),
  );
  const lines = [];
  let said = [];
  for (const { type, round, stateVersion, data } of entries.slice(1)) {
    if (type === 'message') {
      const { from, kind, planHash } = data.envelope;
      said.push([from, kind, heights.get(planHash) ?? []].flat().join(' '));
    } else if (type === 'message.dropped') said.push(`${data.agent} dropped as ${data.reason}`);
    else if (type === 'turn.failed') said.push(`${data.agent} failed`);
    else if (type === 'exchange.ended') {
      lines.push(`${round}.${data.exchange}: ${said.join(', ') || 'silence'}`);
      said = [];
    } else
      lines.push(LINES[type]?.(data, { round, stateVersion, heights }) ?? `${data.evidence?.id ?? ''} ${type}`.trim());
  }
  return lines;
}

const LINES = {
  'round.started': (data, at) =>
    `round ${at.round} at version ${at.stateVersion}${data.protected ? ', protected' : ''}`,
  'round.ended': ({ outcome, stuck }, { round }) => `round ${round} ${outcome}${stuck ? ', stuck' : ''}`,
  'state.bumped': ({ evidence }, { stateVersion }) => `${evidence.id} bumps to version ${stateVersion}`,
  'acceptances.voided': ({ acceptances }, { heights }) =>
    `void: ${acceptances.map(({ agent, planHash }) => `${agent} ${heights.get(planHash)}`).join(', ') || 'nothing'}`,
  'plan.committed': ({ plan, acceptedBy }) => `commit ${plan.height} by ${acceptedBy.join(', ') || 'a person'}`,
  'plan.rejected': ({ violations }) => `gate rejects: ${violations.map(({ code }) => code)}`,
  'escalation.raised': ({ escalationId, cause }) => `${escalationId} for ${cause}`,
  'escalation.decided': ({ by, choice }) => `${by} chooses ${choice}`,
  'escalation.withdrawn': ({ escalationId }) => `${escalationId} withdrawn`,
  'time.advanced': ({ toSeconds }) => `time ${toSeconds}`,
};
