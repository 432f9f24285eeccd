import { exactScore } from './exact.ts';
import { type Judge, unscored } from './judge.ts';

/** Raise it with any change that could alter a verdict, since stored scores are filed under it. */
const EDITION = 2;

/** Needs no model, and never passes prose. */
export const rulesJudge: Judge = {
  kind: 'rules',
  id: `rules@${EDITION}`,
  assess: async (criteria, subject) => ({
    scores: criteria.map(
      (criterion) =>
        exactScore(criterion, subject) ??
        unscored(
          criterion.id,
          'Rule checks found nothing, and cannot read prose. Use the local judge or a chat model.',
        ),
    ),
  }),
};
