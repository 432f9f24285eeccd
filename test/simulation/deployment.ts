import { admitExchange } from '../../protocol/checks/admit.ts';
import { requestIdsOf, runCheck } from '../../protocol/checks/run.ts';
import { seal } from '../../protocol/record/chain.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import { UnstoredRecord } from '../../protocol/record/unstored.ts';
import { reduceIncident } from '../../protocol/reducers/incident/reduce.ts';
import { canContinueAsNew, isFinished, startIncident } from '../../protocol/reducers/incident/state.ts';
import { reduceRound } from '../../protocol/reducers/round.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { draftAdvisories } from './advisories.ts';
import { RoundRun } from './round-run.ts';

export const KEYS = deriveKeyring('simulation');
const AT = '2030-01-01T00:00:00.000Z';

const overTheWire = (value) => JSON.parse(JSON.stringify(value));

/** The pieces that a test may swap for broken ones. */
export const SOUND_PARTS = {
  reduceIncident,
  reduceRound,
  runCheck,
  admitExchange,
  append: (record, batch) => record.append(overTheWire(batch), AT),
  carryOver: overTheWire,
};

/**
 * The real reducers and checks, with everything between them turned into labelled events that wait in `pending`.
 * The caller chooses which happens next, and `happens(fault)` says whether a fault strikes.
 */
export class Deployment {
  pending = [];
  rounds = new Map();
  /** Evidence whose signal was taken, and decisions that were answered without a refusal. */
  acknowledged = { evidence: [], decisions: [] };
  /** By decision id: undefined until it is answered, and then its refusal or null. */
  answers = new Map();
  finished = false;
  rollovers = 0;

  constructor({
    domain,
    scenario,
    takeTurn,
    keepOpen = false,
    advises = false,
    happens = (_fault) => false,
    parts = {},
  }) {
    Object.assign(this, { takeTurn, happens, parts: { ...SOUND_PARTS, ...parts } });
    const incidentId = 'simulated';
    const opening = describeOpening({ incidentId, domain, scenario, seed: 1, agentKind: 'rules', by: 'ana' }, KEYS);
    this.record = new UnstoredRecord(domain, opening, AT);
    const audiences = advises ? domain.advisories?.audiences : [];
    this.state = startIncident({ incidentId, bounds: scenario.limits, keepOpen, paceMs: 0, audiences });
    this.feed({ type: 'started' });
  }

  later(label, run) {
    this.pending.push({ label, run });
  }

  async step(index = 0) {
    await this.pending.splice(index, 1)[0].run();
  }

  /** False when the incident has returned, so that nothing takes the request. */
  request(id, request) {
    if (this.finished) return false;
    this.record.requests.set(id, request);
    if (request.kind === 'evidence') this.acknowledged.evidence.push(id);
    if (request.kind !== 'decision') this.feed({ type: 'requested', id });
    else {
      this.answers.set(id, undefined);
      this.feed({ type: 'decided', decision: request.decision });
    }
    return true;
  }

  feed(input) {
    if (this.finished) return;
    const { state, effects } = this.parts.reduceIncident(this.state, overTheWire(input));
    this.state = state;
    for (const effect of effects) this.#carryOut(effect);
    this.finished = isFinished(state);
    if (this.finished || !canContinueAsNew(state)) return;
    this.rollovers += 1;
    this.state = this.parts.carryOver(state);
    this.feed({ type: 'started' });
  }

  /** Tries until a write is acknowledged. `prepare` gives each attempt's batch, and an attempt may outlive its retry. */
  write(label, prepare, done) {
    const append = (batch) => this.parts.append(this.record, batch);
    this.later(label, async () => {
      const batch = await prepare();
      if (this.happens('zombie write')) {
        this.later('zombie write', () => append(batch));
        return this.write(label, prepare, done);
      }
      const entries = append(batch);
      if (this.happens('lost acknowledgement')) this.write(label, prepare, done);
      else this.later(`${label} done`, () => done(entries));
    });
  }

  exportRecord() {
    const sealed = [...this.record.entries, seal(this.record.tip, KEYS.service, AT)];
    return sealed.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }

  #carryOut(effect) {
    switch (effect.type) {
      case 'write':
        return this.write(
          'write',
          () => effect.batch,
          () => this.feed({ type: 'written' }),
        );
      case 'check':
        return this.later(effect.check.type, () => this.#check(effect.check));
      case 'wait':
        return this.later('wait', () => this.feed({ type: 'waited' }));
      case 'start-round':
        return this.rounds.set(effect.brief.round, new RoundRun(this, effect.brief));
      case 'order-round':
        if (effect.order === 'void' && this.happens('lost void order')) return;
        return this.rounds.get(effect.round).post({ type: 'ordered', order: effect.order });
      case 'draft':
        return draftAdvisories(this, effect);
      case 'answer':
        this.answers.set(effect.decisionId, effect.refusal);
        if (effect.refusal !== null) return;
        this.acknowledged.decisions.push(effect.decisionId);
        if (this.record.inputsFor([effect.decisionId]).answered.size === 0) {
          throw new Error(`Decision ${effect.decisionId} was acknowledged before it was in the record.`);
        }
    }
  }

  #check(check) {
    if (this.happens('failing check')) return this.feed({ type: 'check-failed', detail: 'out of order' });
    const { finding, content } = this.parts.runCheck(check, this.record.inputsFor(requestIdsOf(check)));
    for (const [ref, value] of content) this.record.content.set(ref, overTheWire(value));
    if (this.happens('lost acknowledgement')) this.later(check.type, () => this.#check(check));
    else this.later(`${check.type} done`, () => this.feed({ type: 'checked', finding }));
  }
}
