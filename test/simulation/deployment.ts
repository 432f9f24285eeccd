import { admitExchange } from '../../protocol/checks/admit.ts';
import { requestFor } from '../../protocol/checks/arrival.ts';
import { requestIdsOf, runCheck } from '../../protocol/checks/run.ts';
import { describeFork } from '../../protocol/fork/describe.ts';
import { forkSetupOf } from '../../protocol/fork/setup.ts';
import { OutOfStep } from '../../protocol/record/append-errors.ts';
import { seal } from '../../protocol/record/chain.ts';
import { checkPosition } from '../../protocol/record/guard.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import { openSituation, situationAfter } from '../../protocol/record/situation.ts';
import { UnstoredRecord } from '../../protocol/record/unstored.ts';
import { refusalOf } from '../../protocol/reducers/incident/decisions.ts';
import { reduceIncident } from '../../protocol/reducers/incident/reduce.ts';
import { canContinueAsNew, isFinished, startIncident } from '../../protocol/reducers/incident/state.ts';
import { reduceRound } from '../../protocol/reducers/round.ts';
import { resume } from '../../protocol/resume.ts';
import { deriveKeyring } from '../../protocol/signature.ts';
import { draftAdvisories } from './advisories.ts';
import { RoundRun } from './round-run.ts';

export const KEYS = deriveKeyring('simulation');
const AT = '2030-01-01T00:00:00.000Z';

/** What `JSON.parse(JSON.stringify(value))` gives of plain data, only sooner. */
function overTheWire(value) {
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : null;
  if (typeof value !== 'object' || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(overTheWire);
  const copy = {};
  for (const name in value) if (value[name] !== undefined) copy[name] = overTheWire(value[name]);
  return copy;
}

/** The pieces that a test may swap for broken ones. */
export const SOUND_PARTS = {
  reduceIncident,
  reduceRound,
  runCheck,
  admitExchange,
  append: (record, batch) => record.append(overTheWire(batch), AT),
  carryOver: overTheWire,
  resume,
  describeFork,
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
  refused = new Set();
  finished = false;
  rollovers = 0;
  resumes = 0;
  ticks = 0;
  stoppedAfter = new Set();
  /** Counts the workflows that the incident has had. What an earlier one set going still happens, but it hears nothing. */
  life = 0;

  constructor({
    domain,
    scenario,
    takeTurn,
    keepOpen = false,
    speed = undefined,
    advises = false,
    forked = undefined,
    happens = (_fault) => false,
    pick = (choices) => choices[0],
    parts = {},
  }) {
    Object.assign(this, { domain, takeTurn, happens, pick, parts: { ...SOUND_PARTS, ...parts } });
    const incidentId = forked ? `${forked.forkedFrom.incidentId}-fork` : 'simulated';
    const opening = describeOpening(
      { incidentId, domain, scenario, seed: 1, speed, forked, agentKind: 'rules', by: 'ana' },
      KEYS,
    );
    this.record = new UnstoredRecord(domain, opening, AT);
    const afterCommit = advises && domain.advisories ? { advisories: { audiences: domain.advisories.audiences } } : {};
    const fork = forkSetupOf(opening);
    this.state = startIncident({ incidentId, bounds: scenario.limits, keepOpen, paceMs: 0, speed, afterCommit, fork });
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
    // As in the service, a decision that the record already rules out is not stored.
    const { head, escalations } = this.record.situation;
    const open = escalations.map((one) => ({ ...one, id: one.escalationId, options: one.options.map(({ id }) => id) }));
    const isStored = request.kind !== 'decision' || !refusalOf({ ...head, escalations: open }, request.decision);
    if (isStored && !this.refused.has(id)) this.record.requests.set(id, request);
    if (request.kind === 'evidence') this.acknowledged.evidence.push(id);
    if (request.kind !== 'decision') this.feed({ type: 'requested', id });
    else {
      this.answers.set(id, undefined);
      this.feed({ type: 'decided', decision: request.decision });
    }
    return true;
  }

  /** Ends the workflow, and starts one from the record, perhaps under another version of the simulator. */
  resume(domain = this.domain) {
    const { record } = this;
    const epoch = `epoch-${++this.resumes}`;
    record.tip = { ...record.tip, writer: { epoch, after: null } };
    if (domain !== this.domain) {
      this.domain = domain;
      record.situation = record.entries.slice(1).reduce(situationAfter, openSituation(domain, record.entries[0].data));
    }
    const terms = { setup: this.state.setup, epoch, domainVersion: domain.version };
    const state = this.parts.resume(record.entries, record.pendingRequests(), terms);
    this.#replaceWorkflow(state);
    // Whoever waited on the old workflow now reads the answer from the store.
    for (const [id, answer] of this.answers) {
      if (answer !== undefined || state.decisions.some((decision) => decision.id === id)) continue;
      this.#answer(id, record.answered.has(id) ? null : 'It lapsed.');
    }
    this.feed({ type: 'started' });
  }

  /** Temporal's database is restored to a moment at which the workflow had this state. In time, the keeper notices. */
  restoreWorkflow(state) {
    this.#replaceWorkflow(state);
    const { life } = this;
    this.later('keeper', () => life === this.life && this.resume());
    this.feed({ type: 'started' });
  }

  #replaceWorkflow(state) {
    this.life += 1;
    this.finished = false;
    this.rounds = new Map();
    this.state = overTheWire(state);
  }

  /** `feed`, for as long as the present workflow lasts. */
  get inbox() {
    const { life } = this;
    return (input) => life === this.life && this.feed(input);
  }

  feed(input) {
    if (this.finished) return;
    const { state, effects } = this.parts.reduceIncident(this.state, overTheWire(input));
    this.state = state;
    for (const effect of effects) this.#carryOut(effect);
    this.finished = isFinished(state) && !this.pending.some(({ label }) => label === 'keeper');
    if (this.finished || !canContinueAsNew(state)) return;
    this.rollovers += 1;
    this.state = this.parts.carryOver(state);
    this.feed({ type: 'started' });
  }

  /**
   * Tries until a write is acknowledged. `prepare` gives each attempt's batch, and an attempt may outlive its retry.
   * `done` gets the entries, or null if the store refused the batch as out of step.
   */
  write(label, prepare, done) {
    const append = (batch) => {
      try {
        return this.parts.append(this.record, batch);
      } catch (error) {
        if (!(error instanceof OutOfStep)) throw error;
        return batch.writer.role === 'round' ? (this.record.batches.get(batch.id)?.entries ?? null) : null;
      }
    };
    this.later(label, async () => {
      const batch = await prepare();
      if (this.happens('stop after an entry', batch) && this.#stopWithin(batch, append)) return;
      if (this.happens('zombie write')) {
        this.later('zombie write', () => append(batch));
        return this.write(label, prepare, done);
      }
      const entries = append(batch);
      if (this.happens('lost acknowledgement')) this.write(label, prepare, done);
      else this.later(`${label} done`, () => done(entries));
    });
  }

  /** Everything stops after one of the batch's entries, which a store would not allow but `resume` must. */
  #stopWithin(batch, append) {
    const count = this.pick(batch.drafts.map((_draft, index) => index + 1));
    const lacksItsEffect = batch.drafts[count - 1].type === 'escalation.decided' && count < batch.drafts.length;
    if (this.record.batches.has(batch.id)) return false;
    if (!append({ ...batch, drafts: batch.drafts.slice(0, count + Number(lacksItsEffect)) })) return false;
    this.stoppedAfter.add(this.record.entries.at(-1).type);
    this.resume();
    return true;
  }

  exportRecord() {
    const sealed = [...this.record.entries, seal(this.record.tip, KEYS.service, AT)];
    return sealed.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }

  #carryOut(effect) {
    const { inbox, life } = this;
    const outOfStep = () => life === this.life && this.resume();
    switch (effect.type) {
      case 'write':
        return this.write(
          'write',
          () => effect.batch,
          (entries) => (entries ? inbox({ type: 'written', hash: entries.at(-1).hash }) : outOfStep()),
        );
      case 'check': {
        const { writer } = this.state;
        return this.later(effect.check.type, () => this.#check(effect.check, writer, inbox, outOfStep));
      }
      case 'wait':
        return this.later('wait', () => inbox({ type: 'waited' }));
      case 'start-timer':
        return this.later('tick', () => {
          this.ticks += 1;
          inbox({ type: 'ticked', timer: effect.timer });
        });
      case 'start-round':
        return this.rounds.set(effect.setup.round, new RoundRun(this, effect.setup));
      case 'order-round':
        if (effect.order === 'void' && this.happens('lost void order')) return;
        return this.rounds.get(effect.round).post({ type: 'ordered', order: effect.order });
      case 'follow-up':
        return draftAdvisories(this, effect);
      case 'answer':
        return this.#answer(effect.decisionId, effect.refusal);
    }
  }

  #answer(decisionId, refusal) {
    this.answers.set(decisionId, refusal);
    if (refusal !== null) return;
    this.acknowledged.decisions.push(decisionId);
    if (!this.record.answered.has(decisionId))
      throw new Error(`Decision ${decisionId} was acknowledged before it was in the record.`);
  }

  #check(check, writer, inbox, outOfStep) {
    try {
      checkPosition(this.record.tip, writer);
    } catch {
      return outOfStep();
    }
    const refuse = () =>
      check.type === 'decision' &&
      this.refused.add(check.decision.id) &&
      this.record.requests.delete(check.decision.id);
    if (this.happens('failing check')) {
      refuse();
      return inbox({ type: 'check-failed', detail: 'out of order' });
    }
    const { finding, content } = this.parts.runCheck(check, this.record.inputsFor(requestIdsOf(check)));
    if (finding.result === 'refused') refuse();
    const [id, request] =
      (finding.type === 'arrival' && requestFor(this.record.situation.setting.opening, finding)) || [];
    if (request && !this.refused.has(id) && !this.record.requests.has(id)) this.record.requests.set(id, request);
    for (const [ref, value] of content) this.record.content.set(ref, overTheWire(value));
    if (this.happens('lost acknowledgement'))
      this.later(check.type, () => this.#check(check, writer, inbox, outOfStep));
    else this.later(`${check.type} done`, () => inbox({ type: 'checked', finding }));
  }
}
