import { advisoryAfter, advisoryRefusal, isAdvisory } from '../../features/advisories/advisory.ts';
import { advisoryIdOf, wordingOf } from '../../features/advisories/entries.ts';
import { noticeFor } from '../../features/advisories/notice.ts';
import { hashOf } from '../../protocol/canonical.ts';

const judged = (text, verdict) => ({
  ...{ text, textHash: hashOf(text), policy: 'p', judge: 'j' },
  scores: [{ criterion: 'c', verdict, quote: null, explanation: '' }],
});

/** Appends as the store does: only if the record allows the entry at this moment. */
function write({ record }, stateVersion, type, data) {
  const { head } = record.tip;
  const own = record.entries.filter((entry) => isAdvisory(entry) && entry.data.advisoryId === data.advisoryId);
  const statement = { type, stateVersion, round: head.openRound, data };
  if (advisoryRefusal(own.reduce(advisoryAfter, undefined), head, statement) !== null) return;
  record.append(
    { id: `advisory:${record.tip.seq}`, writer: { role: 'feature' }, drafts: [statement] },
    record.entries[0].at,
  );
}

/** Drafts, whatever order to stop has come, and then has people edit, overrule, approve and reject in any order. */
export function draftAdvisories(deployment, { stateVersion }) {
  const [audience] = deployment.state.setup.afterCommit.advisories.audiences;
  const advisoryId = advisoryIdOf(stateVersion, audience);
  const { inbox } = deployment;
  const { situation } = deployment.record;
  const notice = noticeFor(situation, audience);
  if (!notice) return deployment.later('draft done', () => inbox({ type: 'followed-up', stateVersion, tokens: 0 }));
  const about = { advisoryId, audience, topic: notice.topic };
  const draft = judged(wordingOf(notice), stateVersion % 3 === 0 ? 'fail' : 'pass');
  const edit = judged('Stay in.', 'pass');
  const acts = [
    ['advisory.edited', { replaces: draft.textHash, ...edit }],
    ['advisory.overruled', { textHash: draft.textHash, reason: 'Drawn.' }],
    ['advisory.approved', { textHash: draft.textHash, unscored: [] }],
    ['advisory.approved', { textHash: edit.textHash, unscored: [] }],
    ['advisory.rejected', { textHash: draft.textHash, reason: 'Drawn.' }],
  ];
  deployment.later('draft', () => {
    write(deployment, stateVersion, 'advisory.drafted', { ...about, agent: 'a', kind: 'rules', ...draft });
    write(deployment, stateVersion, 'advisory.held', { ...about, reason: 'It failed.' });
    deployment.later('draft done', () => inbox({ type: 'followed-up', stateVersion, tokens: 0 }));
    for (const [index, [type, data]] of acts.entries()) {
      const person = { advisoryId, requestId: `${advisoryId}-${index}`, by: 'ana' };
      deployment.later('person', () => write(deployment, stateVersion, type, { ...person, ...data }));
    }
  });
}
