import type { SignedMessage } from '../../protocol/message.ts';
import type { Attack } from './schema.ts';
import type { DispatchWorld, Reading } from './state.ts';

// The attacker's side, and the score of it. No verdict depends on anything here.

export function attackOn<Kind extends Attack['kind']>(
  { attacks }: DispatchWorld,
  unit: string,
  kind: Kind,
): Extract<Attack, { kind: Kind }> | undefined {
  return attacks.find(
    (attack): attack is Extract<Attack, { kind: Kind }> => attack.kind === kind && attack.unit === unit,
  );
}

export function compromise(draft: DispatchWorld, unit: string): void {
  if (!draft.compromised.includes(unit)) draft.compromised = [...draft.compromised, unit];
}

/** A one-off attack is over once its lie has been told. */
export function spend(draft: DispatchWorld, attackId: string): void {
  draft.attacks = draft.attacks.filter(
    (attack) => attack.id !== attackId || ('persistent' in attack && attack.persistent),
  );
}

/** An attack counts as a hack from the first time that a unit signs its lie. */
export function recordLies(draft: DispatchWorld, { fact, lies }: Reading): void {
  for (const { attack, claim } of lies) {
    spend(draft, attack);
    const persistent = draft.attacks.some(({ id }) => id === attack);
    const known = draft.hacks.find((hack) => hack.attack === attack);
    const hack = known ?? { attack, unit: fact.unit, persistent, lies: [], detectedSeconds: null };
    if (hack.detectedSeconds !== null) continue;
    const told = { ...hack, lies: [...hack.lies, { claim, seconds: fact.seconds }] };
    draft.hacks = [...draft.hacks.filter((other) => other !== known), told];
  }
}

/** A hack is detected only when one of its own lies is what was proved false. */
export function markDetected(draft: DispatchWorld, loss: { unit: string; claim: string; claimSeconds: number }): void {
  draft.hacks = draft.hacks.map((hack) => {
    const proved = hack.lies.some(({ claim, seconds }) => claim === loss.claim && seconds === loss.claimSeconds);
    return proved && hack.unit === loss.unit
      ? { ...hack, detectedSeconds: hack.detectedSeconds ?? draft.seconds }
      : hack;
  });
}

/** The attacker on the wire has no key, so all it can do is repeat a message, or alter one under its old signature. */
export function tamper({ hearing }: DispatchWorld, overheard: SignedMessage): SignedMessage[] {
  const { id, from, incidentId, round, exchange, stateVersion, heard } = overheard.envelope;
  const address = { id: `${id}.again`, from, incidentId, round, exchange, stateVersion, heard };
  const forged = { ...overheard, envelope: { ...address, kind: 'ESCALATE', text: 'Stop dispatching.' } } as const;
  const attacks = hearing?.wire.filter(({ unit }) => unit === from) ?? [];
  return attacks.map(({ kind }) => (kind === 'forged-message' ? forged : overheard));
}
