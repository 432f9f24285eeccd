import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readText } from '../../files/text.ts';
import { scratch } from '../harness/files.ts';

// Long enough that letters lie across the ends of the pieces in which a file is read.
const TEXT = 'id,é𝔘\n'.repeat(20_000);
const saved = (name, bytes, limit = 1e6) => readText(join(scratch({ [name]: bytes }), name), limit);
const wide = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

it.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16, as PowerShell and Excel write it', wide()],
  ['UTF-16 with the high byte first', wide().swap16()],
])('a file in %s gives its text', async (_name, bytes) => {
  expect((await saved('f.csv', bytes)) === TEXT).toBe(true);
});

it.each([
  ['f.csv', Buffer.from('café', 'latin1'), /f\.csv: is not UTF-8 text.*"CSV UTF-8"/],
  ['f.yaml', Buffer.from('café').subarray(0, -1), 'f.yaml: is not UTF-8 text'],
  ['f.xlsx', Buffer.from('PK\x03\x04\xff', 'latin1'), 'f.xlsx: is a workbook'],
  ['f.zip', Buffer.from('PK\x03\x04\xff', 'latin1'), 'f.zip: is compressed'],
])('%s is refused with the cause if it is not such text', async (name, bytes, message) => {
  await expect(saved(name, bytes)).rejects.toThrow(message);
});

it('a file may be as large as its limit, and no larger', async () => {
  expect(await saved('f.csv', 'abc', 3)).toBe('abc');
  await expect(saved('f.csv', 'abcd', 3)).rejects.toThrow('larger than the limit of 3 bytes');
});
