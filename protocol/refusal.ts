/** A request that Muster will not carry out, and has changed nothing for. Its message is for the person who made it. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly kind: 'invalid' | 'not-found' | 'conflict';

  constructor(kind: Refusal['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}
