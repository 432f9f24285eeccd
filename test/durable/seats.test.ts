import { expect, it } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { verifyRecord } from '../../features/records.ts';
import { presetFields } from '../domains/incidents.ts';
import { clientFor, openServer } from '../harness/server.ts';

const FIRE = presetFields(wildfire, 'normal');
const SEAT = '/incidents/i/seats/evacuation';
const PEOPLE = { people: { evacuation: 'ana' }, keepOpen: true };

const nextTurn = (ana, place) => ana.until(SEAT, { turn: { ended: false, ...place } });

function send(ana, { turn: { stateVersion, round, exchange } }, messages, id = `turn-${round}-${exchange}`) {
  return ana.post(`${SEAT}/turn`, { id, stateVersion, round, exchange, messages });
}

/** Accepts every plan that the seat may accept. */
const acceptances = ({ round }) =>
  round.plans
    .filter(({ faults, acceptedBy }) => faults.length === 0 && !acceptedBy.includes('evacuation'))
    .map(({ planHash }) => ({ kind: 'ACCEPT', text: '', planHash }));

it('commits only with the acceptance of the person, which evidence voids, and outlasts a restart', async () => {
  const first = await openServer();
  const { body: token } = await first.post('/tokens', { id: 'ana', name: 'ana', role: 'participant' });
  let ana = clientFor(first.origin, token.secret);
  await first.start('i', FIRE, {}, PEOPLE);
  const opening = await nextTurn(ana, { round: 1, exchange: 1 });
  const [{ plan }] = (await ana.read(`${SEAT}/shortlist`)).plans;
  const unsound = await send(
    ana,
    opening,
    [
      { kind: 'PROPOSE', text: '', plan },
      { kind: 'WITHDRAW', text: '', plan },
    ],
    'bad',
  );
  expect(unsound).toMatchObject({ status: 422, body: { detail: expect.stringMatching(/^Message 2 .*no acceptance/) } });
  const own = ['PROPOSE', 'ACCEPT'].map((kind) => ({ kind, text: 'Mine.', plan }));
  expect((await send(ana, opening, own)).status).toBe(202);

  const second = await nextTurn(ana, { round: 1, exchange: 2 });
  expect([(await send(ana, opening, own)).status, (await send(ana, opening, [], 'other')).status]).toEqual([202, 409]);
  expect(await first.archive.store.requests.find('i', ['bad', 'other'])).toEqual(new Map());
  await first.stop();
  const api = await openServer({ env: first.env });
  ana = clientFor(api.origin, token.secret);
  expect((await ana.read(SEAT)).turn).toEqual(second.turn);

  await api.post('/incidents/i/evidence', { id: 'e', kind: 'road-closed', road: 'east-road' });
  expect(await nextTurn(ana, { round: 2, exchange: 1 })).toMatchObject({ voidedRound: 1, round: { plans: [] } });
  expect(await send(ana, second, acceptances(second))).toMatchObject({ status: 409 });

  // The agents come to be of one mind, and that is not enough.
  const lacksOnlyHers = ({ acceptedBy, faults }) => acceptedBy.length === 2 && faults.length === 0;
  let last = await nextTurn(ana, { round: 2, exchange: 1 });
  for (
    let said = [{ kind: 'SHARE_EVIDENCE', text: '', cites: ['care-home'] }];
    !last.round.plans.some(lacksOnlyHers);
    said = []
  ) {
    expect((await send(ana, last, said)).status).toBe(202);
    last = await nextTurn(ana, { round: 2, exchange: last.turn.exchange + 1 });
  }
  expect(await api.read('/incidents/i')).toMatchObject({ plan: null, seats: [{ person: 'ana', turn: last.turn }] });
  await send(ana, last, acceptances(last));
  await api.until('/incidents/i', { status: 'agreed', stateVersion: 2 });

  const record = await api.read('/incidents/i/record');
  const entries = record
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries[0].data.agents[0]).toMatchObject({
    id: 'evacuation',
    kind: 'person',
    person: 'ana',
    keyHeldBy: 'service',
  });
  const senders = entries
    .filter(({ type }) => type === 'message')
    .map(({ data: { envelope } }) => [envelope.from, envelope.person]);
  expect(senders.every(([from, person]) => person === (from === 'evacuation' ? 'ana' : undefined))).toBe(true);
  expect(verifyRecord(record, { domains: BUILT_IN_DOMAINS })).toMatchObject({ error: null, forecasts: 'reproduced' });
});

it("shows a participant their own seat's secrets, and nothing else by any route", async () => {
  const api = await openServer();
  const observations = [
    { id: 'mine', agent: 'evacuation', fact: { kind: 'road-blocked', road: 'gap-track' } },
    { id: 'theirs', agent: 'logistics', fact: { kind: 'road-blocked', road: 'east-road' } },
  ];
  await api.start('i', { ...FIRE, observations }, {}, { people: { evacuation: 'ana', logistics: 'ben' } });
  const [ana, eve] = [await api.as('participant', 'ana'), await api.as('participant', 'eve')];
  const seat = await nextTurn(ana, { exchange: 1 });
  expect(seat.observations).toMatchObject([{ id: 'mine', disclosed: false }]);
  expect(JSON.stringify([seat, await ana.read(`${SEAT}/shortlist`)])).not.toContain('theirs');
  expect((await ana.read('/seats')).seats).toMatchObject([{ incidentId: 'i', agent: 'evacuation' }]);
  expect((await eve.read('/seats')).seats).toEqual([]);

  const via = async (from, to) =>
    (await ana.read(`${SEAT}/routes?from=${from}&to=${to}`)).routes.flatMap((route) => route.via);
  expect(await via('station', 'school')).toContain('east-road');
  expect(await via('millbrook', 'gap-line')).toEqual([]);
  expect((await ana.post(`${SEAT}/forecast`, { plan: 7 })).body.faults).toMatchObject([{ code: 'malformed' }]);
  const cited = await send(ana, seat, [{ kind: 'SHARE_EVIDENCE', text: '', cites: ['theirs'] }]);
  expect(cited.status).toBe(422);

  for (const stranger of [eve, api]) expect((await send(stranger, seat, [])).status).toBe(404);
  expect((await ana.get('/incidents/i/seats/logistics')).status).toBe(404);
  const { paths } = await api.read('/openapi.json');
  const open = [];
  for (const [path, methods] of Object.entries(paths)) {
    if (!path.startsWith('/api/v1/') || /seats|session|outage/.test(path)) continue;
    for (const method of Object.keys(methods)) {
      const { status } = await ana.send(method.toUpperCase(), path.replace('/api/v1', '').replace(/\{\w+\}/g, 'i'));
      if (status !== 403) open.push(`${method} ${path}`);
    }
  }
  expect(open).toEqual([]);
});

it('takes silence for no consent, and asks an operator', async () => {
  const api = await openServer();
  const ana = await api.as('participant', 'ana');
  await api.start('i', { ...FIRE, limits: { personTimeoutMs: 300 } }, {}, PEOPLE);
  const { escalations, plan } = await api.until('/incidents/i', { status: 'awaiting-human' });
  expect([plan, escalations[0].reason]).toEqual([null, expect.stringContaining('ana had not answered by')]);
  const late = await send(ana, { turn: { stateVersion: 1, round: 1, exchange: 1 } }, []);
  expect(late).toMatchObject({ status: 409, body: { detail: 'The time for this turn has run out.' } });
  expect((await api.read('/incidents/i/verification')).valid).toBe(true);
});

it('refuses a person in an unattended run, or beside other settings', async () => {
  const api = await openServer();
  const refusal = async (fields) =>
    (await api.post('/incidents', { id: 'i', scenario: { ...FIRE, ...fields } })).body.detail;
  expect(await refusal({ agents: { evacuation: { person: 'ana' } }, limits: { unattended: true } })).toContain(
    'waits for nobody',
  );
  expect(await refusal({ agents: { evacuation: { person: 'ana', kind: 'claude' } } })).toContain('keep "person"');
});
