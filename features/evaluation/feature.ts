import { METRIC } from '../../otel/names.ts';
import type { Feature } from '../../service/process/archive.ts';
import { ageSample } from '../../service/process/metrics.ts';
import { caseSetsHolding, eraseVerdicts } from './erase.ts';
import { evaluationSettings } from './settings.ts';
import { Backlog, backlogFollower } from './store/backlog.ts';

export const evaluation: Feature = {
  name: 'evaluation',
  follower: backlogFollower,
  async rebuild({ store }) {
    await store.cursors.rebuild(backlogFollower);
    await (await import('./collect.ts')).collectOutputs(store);
    await new Backlog(store.db, store.cursors).settle();
  },
  profile(settings) {
    const { judge, model, policyFile = null } = evaluationSettings(settings);
    return [judge, model, policyFile];
  },
  hooksFor: (_domain, settings) => (evaluationSettings(settings).afterRounds ? { afterRound: {} } : {}),
  async work(archive, terms) {
    const [{ judgeRoundsUntil }, { openJudging }] = await Promise.all([
      import('./judge-rounds.ts'),
      import('./grader.ts'),
    ]);
    const judging = await openJudging(archive, terms.telemetry);
    return async () => {
      if (evaluationSettings(archive.settings).afterRounds) await judgeRoundsUntil(archive, judging, terms);
    };
  },
  async prune({ store }, cutoff, dryRun) {
    const { ReceivedSpans } = await import('./traces/store/spans.ts');
    return new ReceivedSpans(store.db).prune(cutoff, dryRun);
  },
  erase: eraseVerdicts,
  copiesOf: caseSetsHolding,
  async metrics({ store, settings }, nowMs) {
    // With the judge off, no round is waiting for it. The backlog is kept for `muster eval`.
    if (!evaluationSettings(settings).afterRounds) return [];
    const { rounds, since } = await new Backlog(store.db, store.cursors).size();
    return [{ name: METRIC.unjudgedRounds, labels: {}, value: rounds }, ageSample(METRIC.unjudgedAge, since, nowMs)];
  },
};
