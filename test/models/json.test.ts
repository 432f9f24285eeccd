import { expect, it } from 'vitest';
import { findJson } from '../../models/json.ts';

const ANSWER = { text: 'Use ``` and </think> and {braces} freely.', moves: [{ a: 1 }] };
const [LINE, PRETTY] = [JSON.stringify(ANSWER), JSON.stringify(ANSWER, null, 2)];
const fence = (text, language = 'json') => `\`\`\`${language}\n${text}\n\`\`\``;

it.each([
  ['alone', ` ${LINE}\n`, false],
  ['in a fence', fence(PRETTY), false],
  ['in a fence with no language', fence(LINE, ''), false],
  ['in a fence on one line', `\`\`\`json ${LINE}\`\`\``, false],
  ['in a fence from Windows', fence(PRETTY, 'JSON').replaceAll('\n', '\r\n'), false],
  ['in a fence between sentences', `Here it is:\n${fence(PRETTY)}\nI hope that helps.`, true],
  ['in a fence after one of code', `${fence('x = 1', 'python')}\nSo:\n${fence(LINE)}`, true],
  ['after reasoning with a draft in it', `<think>\nPerhaps\n${fence('{"a":2}')}\n</think>\n\n${fence(LINE)}`, false],
  ['after reasoning that was never opened', `Perhaps {"a":2}.\n</think>\n${LINE}`, false],
  ['after reasoning in prose', `S1 is best, though {this} is close.\n\n${PRETTY}`, true],
])('finds the answer %s', (_name, reply, amidProse) => {
  expect(findJson(reply)).toMatchObject({ value: ANSWER, amidProse });
});

it.each([
  ['prose', 'I accept T1.'],
  ['nothing', ''],
  ['a mention in a sentence', `I will not answer ${LINE}`],
  ['an object that prose takes back', `${LINE}\nOn second thoughts, no.`],
  ['a draft in reasoning', `<think>\n${LINE.replace('</think>', '')}\n</think>\nI decline.`],
  ['reasoning that never ends', `<think>\n${PRETTY.replace('</think>', '')}`],
  ['two fences', `${fence(LINE)}\nor\n${fence('{"a":2}')}`],
  ['a fence and an object', `${fence(LINE)}\n{"a":2}`],
  ['an answer that was cut short', PRETTY.slice(0, -1)],
  ['a flood of fences and braces', '```json\n{\n'.repeat(20_000)],
])('finds none in %s', (_name, reply) => {
  expect(findJson(reply)).toBeNull();
});
