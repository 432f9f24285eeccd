/** The record will not take a batch, and has not changed. Sending the batch again will not help. */
export class AppendRefused extends Error {
  override name = 'AppendRefused';
}

/** The writer has been replaced, or the record is not as it believes. The incident must resume from its record. */
export class OutOfStep extends AppendRefused {
  override name = 'OutOfStep';
}
