/** A domain's method threw, gave an invalid result, or never returned. */
export class SimulatorFault extends Error {
  override name = 'SimulatorFault';
  /** Another try would end the same way. */
  readonly lasting: boolean;

  constructor(message: string, lasting: boolean, options?: ErrorOptions) {
    super(message, options);
    this.lasting = lasting;
  }
}

/** The simulator at hand cannot build a record's world. */
export class UnreadableRecord extends SimulatorFault {
  override name = 'UnreadableRecord';

  constructor(message: string, options?: ErrorOptions) {
    super(message, true, options);
  }
}
