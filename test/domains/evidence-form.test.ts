import { describe, expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { describeCatalogue } from '../../service/scenario/catalogue.ts';
import { alternativesOf, completed, tagOf } from '../../web/incident/evidence/schema.ts';

const { domains } = await describeCatalogue(BUILT_IN_DOMAINS);
const kindsOf = ({ evidenceSchema }) => alternativesOf(evidenceSchema).map(({ properties }) => properties.kind.const);

describe("the console's evidence form", () => {
  it.each(domains)('can be set to each kind of $id', (domain) => {
    expect(tagOf(alternativesOf(domain.evidenceSchema))).toBe('kind');
    for (const kind of kindsOf(domain)) expect(completed(domain.evidenceSchema, { kind })).toMatchObject({ kind });
  });

  it('offers the kinds that share their fields, and none that only the simulator raises', () => {
    const kinds = kindsOf(domains.find(({ id }) => id === 'dispatch'));
    expect(kinds).toEqual(expect.arrayContaining(['forged-message', 'replayed-message']));
    expect(kinds).not.toContain('trust-lost');
  });
});
