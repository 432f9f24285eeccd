import { verifyRecord } from '../../features/records.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { KEYS } from '../simulation/deployment.ts';
import { levee } from '../simulation/levee.ts';
import { agreeOn, Story } from './story.ts';

export const PINS = {
  serviceKey: KEYS.service.publicKey,
  agents: ['a', 'b'].map((id) => ({ id, publicKey: KEYS.agent(id).publicKey })),
};

/** A record with a withdrawal, a voided round, an agreed commit, a rejected plan, a proof and a person's commit. */
export async function eventfulRecord() {
  const says = {
    '1.1': { a: 'PROPOSE 2, ACCEPT 2', b: 'PROPOSE 2, CHALLENGE 2 need:b b:1' },
    '2.1': { a: 'PROPOSE 5, ACCEPT 5', b: 'PROPOSE 6' },
    '2.2': { a: 'WITHDRAW 5' },
    '2.3': { a: 'ACCEPT 6', b: 'ACCEPT 5, ACCEPT 6' },
    '3.1': agreeOn(7),
  };
  const script = [
    { after: { round: 1, exchange: 1 }, evidence: { id: 'rain', kind: 'water', value: 4 } },
    { atSeconds: 50, evidence: { id: 'flood', kind: 'water', value: 9 } },
  ];
  const story = await new Story(says, {
    voters: [{ id: 'a' }, { id: 'b', need: 3 }],
    bags: 7,
    script,
    keepOpen: false,
  }).run();
  return (await story.decide('d1', 'plan-1', { stateVersion: 3 }).run()).exportRecord();
}

export const parse = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
export const print = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
export const verify = (text, keys = undefined) => verifyRecord(text, { domains: [levee], keys });

/** Numbers and hashes the entries again and, given a signer, seals them again. */
export function rechain(entries, signer = undefined) {
  let prev = null;
  entries.forEach((entry, index) => {
    if (signer && entry.type === 'record.sealed') entry.data.signature = signer.sign(prev);
    const { hash: _old, ...rest } = Object.assign(entry, { seq: index + 1, prev });
    prev = hashOf(rest);
    entry.hash = prev;
  });
  return print(entries);
}
