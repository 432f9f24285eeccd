/** The people around a simulated incident: they report evidence, work the controls and decide. */
export class Operator {
  #sent = [];

  constructor(deployment, random, drawEvidence) {
    Object.assign(this, { deployment, random, drawEvidence });
  }

  report() {
    this.#send((id) => ({ kind: 'evidence', evidence: this.drawEvidence(id) }));
  }

  control(control, amount = {}) {
    this.#send(() => ({ kind: 'control', control, ...amount }));
  }

  decide({ escalationId, stateVersion }, choice) {
    this.#send((id) => ({ kind: 'decision', reason: 'Drawn.', decision: { id, escalationId, stateVersion, choice } }));
  }

  /** Answers the latest escalation or an old one, well or badly, and perhaps twice at once. */
  decideCarelessly() {
    const { random, deployment } = this;
    const raised = deployment.record.entries.filter(({ type }) => type === 'escalation.raised');
    if (raised.length === 0) return;
    const { data, stateVersion } = random.chance(0.8) ? raised.at(-1) : random.pick(raised);
    random.times(1, 2, () =>
      this.decide(
        { ...data, stateVersion: stateVersion + random.pick([0, 0, 0, 0, 0, -1, 1]) },
        random.pick([...data.options.map(({ id }) => id), 'no-such-option']),
      ),
    );
  }

  repeat() {
    if (this.#sent.length > 0) this.deployment.request(...this.random.pick(this.#sent));
  }

  #send(make) {
    const id = `${this.deployment.state.setup.incidentId}-${this.#sent.length + 1}`;
    this.#sent.push([id, { by: 'ana', ...make(id) }]);
    this.deployment.request(...this.#sent.at(-1));
  }
}
