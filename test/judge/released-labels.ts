import { expect } from 'vitest';

/** What an evaluator could have left in a release's database: a blind label, a set, and a correction in the set's run. */
export const RELEASED_LABELS = `
  insert into labels (output_id, criterion, id, verdict, kind, reason, made_by, at)
    select min(output_id), 'grounded', 'first', 'fail', 'blind', '', 'ana', '2026-01-01' from scores;
  insert into cases (case_set, output_id, body, made_by, at)
    select 'hard', output_id, '{"id":"one","output":"Hold.","context":"","unverified":[]}', 'ana', at from labels;
  insert into outputs (id, source, name, position, round, at, body)
    values ('copy', 'set:hard@0123abcd', 'one', 0, 0, '2026-01-02', '{}');
  insert into labels (output_id, criterion, id, verdict, kind, reason, made_by, at)
    values ('copy', 'grounded', 'second', 'pass', 'review', 'A drill.', 'bob', '2026-01-03');
  insert into paid_calls (key, body) values ('q/1', '{"call":{"system":"s","user":"u","reply":"r"}}');
  update assessments set call_key = 'q/1';`;

export async function expectLabelsKept(server) {
  const [{ outputId, labels }] = (await server.read('/evaluation/sets/hard')).cases;
  expect(labels).toEqual({ grounded: 'pass' });
  const [{ policy, judge, call }] = (await server.read(`/evaluation/outputs/${outputId}`)).assessments;
  expect(call).toMatchObject({ reply: 'r' });
  const firstFor = async (name) => {
    const api = await server.as('evaluator', name);
    return (await api.read(`/evaluation/sample?${new URLSearchParams({ policy, judge })}`)).outputIds[0];
  };
  expect([(await firstFor('ana')) === outputId, await firstFor('bob')]).toEqual([false, outputId]);
}
