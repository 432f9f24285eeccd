import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseSheet, streamSheet } from '../../files/sheet.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { runs } from '../harness/fuzz.ts';

const header = { matches: (names) => names.includes('id') && names.includes('note'), wanted: 'id and note. Add one.' };
const read = (text) => parseSheet(text, 'f.csv', header);
const lined = (text) => read(text).rows.map(({ line, cells }) => [line, ...cells]);

describe('a sheet', () => {
  it('is found below a title, and keeps the line on which each row starts', () => {
    const text = '"Notes, by id\r\n\r\nid; note ;\r\n1;"two\r\nlines"\r\n;;\r\n\r\nid;note\r\n2; a,b \r\n';
    expect(read(text).names).toEqual(['id', 'note']);
    expect(lined(text)).toEqual([
      [4, '1', 'two\nlines'],
      [9, '2', 'a,b'],
    ]);
  });

  it('marks a row that is wider than the header', () => {
    const problems = read('id,note\n1,a,b\n2,a,,\n').rows.map(({ problem }) => problem);
    expect(problems).toEqual([expect.stringContaining('more cells than the header'), null]);
  });

  it('names the row whose quote is never closed, and what a header needs', () => {
    expect(() => read('id,note\n1,a\n2,"b\n3,c\n')).toThrow('f.csv:3: a double quote is not closed');
    expect(() => read('id,other\n1,a\n')).toThrow('f.csv: has no header with id and note. Add one.');
  });

  it('gives back whatever was written, with any separator and line ending', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab,;|\t"\n é') }).map((text) => `<${text}>`);
    const form = fc.record({
      delimiter: fc.constantFrom(...',;\t|'),
      record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
      quoted_match: fc.constantFrom(/\n/, /./),
    });
    const roundTrip = fc.property(fc.array(fc.tuple(cell, cell)), form, (rows, options) => {
      expect(read(stringify([['id', 'note'], ...rows], options)).rows.map(({ cells }) => cells)).toEqual(rows);
    });
    fc.assert(roundTrip, runs(100));
  });

  it('is the same when it is streamed, wherever its pieces end', async () => {
    const noise = fc.string({ unit: fc.constantFrom(...'aé,;"\n\r '), size: 'medium' });
    const streamed = async (pieces) => {
      const rows = [];
      await streamSheet(pieces, 'f.csv', header, () => (row) => rows.push(row));
      return rows;
    };
    const outcome = (reading) => reading().catch(({ message }) => message);
    const agrees = fc.asyncProperty(fc.array(noise, { maxLength: 4 }), async (below) => {
      const pieces = ['id,no', 'te\r', '\n', ...below];
      expect(await outcome(() => streamed(pieces))).toEqual(await outcome(async () => read(pieces.join('')).rows));
    });
    await fc.assert(agrees, runs(100));
  });

  it('reads or refuses any text', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'a,;"\n\r \t\0'), size: 'medium' });
    const survives = fc.property(noise, noise, (above, below) => {
      try {
        read(`${above}\nid,note\n${below}`);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    });
    fc.assert(survives, runs(100));
  });
});
