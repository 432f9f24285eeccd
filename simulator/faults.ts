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

/** An outside simulator gives no answer, or has another version than the incident. Neither is a fault: the work waits. */
export class SimulatorUnavailable extends Error {
  override name = 'SimulatorUnavailable';
}

export function nonsenseFrom(simulator: string, problem: string): SimulatorFault {
  return new SimulatorFault(`The simulator "${simulator}" gave an answer that is not valid: ${problem}.`, true);
}
