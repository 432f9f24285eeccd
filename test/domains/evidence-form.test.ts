import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { ship } from '../../domains/ship/domain.ts';
import { table } from '../../domains/table/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { alternativesOf, completed, tagOf } from '../../web/incident/evidence/schema.ts';

const formOf = ({ evidenceSchema }) => z.toJSONSchema(evidenceSchema, { io: 'input' });
const kindsOf = (domain) => alternativesOf(formOf(domain)).map(({ properties }) => properties.kind.const);

describe("the console's evidence form", () => {
  it.each([dispatch, ship, table, wildfire])('can be set to each kind of $id', (domain) => {
    expect(tagOf(alternativesOf(formOf(domain)))).toBe('kind');
    for (const kind of kindsOf(domain)) expect(completed(formOf(domain), { kind })).toMatchObject({ kind });
  });

  it('offers the kinds that share their fields, and none that only the simulator raises', () => {
    expect(kindsOf(dispatch)).toEqual(expect.arrayContaining(['forged-message', 'replayed-message']));
    expect(kindsOf(dispatch)).not.toContain('trust-lost');
  });
});
