import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importCap } from '../../domains/kit/import/cap.ts';
import { ship } from '../../domains/ship/domain.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { importFirms } from '../../domains/wildfire/import/firms.ts';
import { readXmlText } from '../../files/xml.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { BARGE } from '../domains/ship/barge.ts';
import { scratch } from '../harness/files.ts';
import { runs } from '../harness/fuzz.ts';
import { HAMLET } from '../harness/hamlet.ts';

const info = (event, severity, more = '') =>
  `<info>${more}<event>${event}</event><urgency>Immediate</urgency><severity>${severity}</severity>
   <area><areaDesc>North</areaDesc></area><area><areaDesc>South</areaDesc></area></info>`;
const alert = (id, body, type = 'Alert') =>
  `<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>${id}</identifier><sender>met</sender>
   <status>Actual</status><msgType>${type}</msgType>${body}</alert>`;
const GALE = alert('one', info('Gale &amp; <![CDATA[<hail>]]>', 'Severe'));
const cap = (text, language = undefined) => importCap(text, 'a.cap', language);

const grid = wildfire.scenarioSchema.parse({ ...HAMLET, bounds: { west: 10, south: 50, east: 18, north: 52 } });
const ROWS = [
  ['latitude', 'longitude', 'acq_date', 'confidence'],
  ['51.5', '12.5', '2025-03-25', '29'],
  ['51.6', '12.6', '2025-03-25', 'l'],
  ['50', '18', '2025-03-25', 'nominal'],
  ['12.5', '51.5', '2025-03-25', '95'],
];
const CLEAN = ROWS.map((row) => row.join(',')).join('\n');
const firms = (text, confidence = undefined) => importFirms([text], 'f.csv', grid, { confidence });

describe('a CAP alert', () => {
  it.each([
    [wildfire, HAMLET],
    [ship, BARGE],
  ])('is evidence that bumps the state once, until it is cancelled (%#)', (domain, fields) => {
    const cancel = alert('two', '<references>met,one,2025-01-01T00:00:00-00:00</references>', 'Cancel');
    const [gale, over] = cap(`<feed><entry><content>${GALE}</content></entry>${cancel}</feed>`).evidence;
    expect(gale).toMatchObject({ event: 'Gale & <hail>', severity: 'Severe', area: 'North; South' });

    let world = domain.open(domain.scenarioSchema.parse(fields), 1);
    const answers = [gale, gale, over].map((evidence) => {
      const answer = domain.applyEvidence(world, domain.evidenceSchema.parse(evidence));
      world = answer.world ?? world;
      return [answer.result, domain.publicView(world).alerts.length];
    });
    expect(answers.flat()).toEqual(['bumped', 1, 'noted', 1, 'bumped', 0]);
  });

  it('gives its most severe part in the language asked for', () => {
    const parts =
      info('Coup de vent', 'Extreme', '<language>fr-CA</language>') + info('Rain', 'Minor') + info('Gale', 'SEVERE');
    const eventIn = (language) => cap(alert('one', parts), language).evidence[0].event;
    expect(['en', 'fr', 'de'].map(eventIn)).toEqual(['Gale', 'Coup de vent', 'Coup de vent']);
  });

  it.each([
    [
      'an internal entity',
      `<!DOCTYPE alert [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>${alert('&b;', '')}`,
      'never expanded',
    ],
    ['an external entity', `<!DOCTYPE alert [<!ENTITY f SYSTEM "other.txt">]>${alert('&f;', '')}`, 'never expanded'],
    ['a cut file', GALE.slice(0, -20), /a\.cap:\d+: is not well-formed/],
    ['no XML', '{}', 'not well-formed'],
    ['no alert', '<feed/>', 'has no <alert>'],
    ['a wrong value', alert('one', info('Gale', 'Bad')), /a\.cap:1: .*severity/],
    ['deep nesting', `${'<a>'.repeat(40_000)}${'</a>'.repeat(40_000)}`, 'has no <alert>'],
    ['too many tags', '<a/>'.repeat(100_001), 'more than 100000 tags'],
  ])('is refused for %s', (_name, text, message) => {
    expect(() => cap(text)).toThrow(message);
  });
});

describe('FIRMS detections', () => {
  it('light the cells under those inside the bounds, each once', async () => {
    const cells = [
      { x: 2, y: 0 },
      { x: 7, y: 1 },
    ];
    expect(await firms(CLEAN)).toMatchObject({ detections: 4, inside: 3, evidence: [{ kind: 'ignition', cells }] });
    expect((await firms(CLEAN, 'nominal')).evidence[0].cells).toEqual(cells.slice(1));
  });

  it('read the same as a spreadsheet saves them', async () => {
    const saved = ROWS.map((row) => row.join(';').replaceAll('.', ',').replace('2025-03-25', '25/3/25').toUpperCase());
    expect(await firms(`Fires;;;\r\n\r\n${saved.join('\r\n;;;\r\n')}`, 'nominal')).toEqual(
      await firms(CLEAN, 'nominal'),
    );
  });

  it('name each row that is skipped, and bounds that would hold some when none is inside', async () => {
    const { skipped, notes } = await firms('lat,lon\n1.5,1.5\nnorth,2\n');
    expect(skipped).toEqual([{ line: 3, reason: expect.stringContaining('is not a latitude') }]);
    expect(notes).toEqual([expect.stringContaining('{"west":0,"south":0,"east":8,"north":2}')]);
  });

  it('need a scenario with bounds', async () => {
    await expect(importFirms([CLEAN], 'f.csv', wildfire.scenarioSchema.parse(HAMLET))).rejects.toThrow('with "bounds"');
  });
});

it.each([
  ['CAP', GALE, cap],
  ['FIRMS', CLEAN, firms],
])('a damaged %s file gives valid evidence or a refusal', async (_name, whole, read) => {
  const scrap = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('<', '>', '&', '"', '\n', ',', '<!--', '&#0;'));
  const damage = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(12), scrap), { maxLength: 3 });
  const property = fc.asyncProperty(damage, async (cuts) => {
    const text = cuts.reduce((all, [at, gone, put]) => all.slice(0, at) + put + all.slice(at + gone), whole);
    try {
      for (const evidence of (await read(text)).evidence) wildfire.evidenceSchema.parse(evidence);
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  await fc.assert(property, runs(500));
});

it.each([
  ['ISO-8859-1', 'latin1', ''],
  ['UTF-16', 'utf16le', '\uFEFF'],
  ['UTF-16', 'utf16le', ''],
  ['UTF-16', 'utf8', ''],
  ['UTF-8', 'utf8', '\uFEFF'],
])('an alert in %s is decoded as it declares', async (declared, encoding, mark) => {
  const text = `${mark}<?xml version="1.0" encoding="${declared}"?>${alert('one', info('Inundación', 'Severe'))}`;
  const file = join(scratch({ 'a.cap': Buffer.from(text, encoding) }), 'a.cap');
  expect(cap(await readXmlText(file, 10_000)).evidence[0].event).toBe('Inundación');
});

describe('an alert on disk', () => {
  const saved = (bytes) => readXmlText(join(scratch({ 'a.cap': bytes }), 'a.cap'), 10_000);
  const declaring = (encoding, event) =>
    `<?xml version='1.0' encoding='${encoding}'?>${alert('one', info(event, 'Severe'))}`;

  it("keeps the signs that only Windows' code page has", async () => {
    const text = await saved(Buffer.from(declaring('windows-1252', '\x93Gale\x94 \x80'), 'latin1'));
    expect(cap(text).evidence[0].event).toBe('“Gale” €');
  });

  it('is refused if its bytes are not what it declares, and loses no letter in silence', async () => {
    await expect(saved(Buffer.from(declaring('UTF-8', 'Inundación'), 'latin1'))).rejects.toThrow('a.cap: is not UTF-8');
  });

  it('is the same with a prefix on every tag', () => {
    const prefixed = GALE.replace(/<(\/?)(?=[a-z])(?!hail)/g, '<$1cap:').replace('xmlns=', 'xmlns:cap=');
    expect(cap(prefixed)).toEqual(cap(GALE));
  });
});
