import { describe, expect, it } from 'vitest';
import { rulesJob } from '../../agents/rules/agent.ts';
import { Toolbox } from '../../agents/toolbox.ts';
import { verifyRecord } from '../../features/records.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import { Deployment, KEYS } from '../simulation/deployment.ts';
import { levee } from '../simulation/levee.ts';
import { seeded } from '../simulation/random.ts';
import { agreeOn, Story } from './story.ts';

describe('an incident that resumes', () => {
  it('holds an unfinished round again, with its script, and takes no write from the old one', async () => {
    const script = [{ after: { round: 1, exchange: 2 }, evidence: { id: 'rain', kind: 'water', value: 2 } }];
    const story = new Story({ 1.1: { a: 'PROPOSE 3, ACCEPT 3' }, 1.2: agreeOn(2), 3.1: agreeOn(3) }, { script });
    await story.run('exchange', 2);
    story.resume();
    await story.gives(`
      round 1 at version 1
      1.1: a PROPOSE 3, a ACCEPT 3
      void: a 3
      round 1 voided
      round 2 at version 1
      2.1: silence
      2.2: silence
      rain bumps to version 2
      void: nothing
      round 2 voided
      round 3 at version 2
      3.1: a PROPOSE 3, a ACCEPT 3, b PROPOSE 3, b ACCEPT 3
      commit 3 by a, b
      round 3 committed`);
  });

  it.each([
    ['meets its cue again', { 3.2: agreeOn(3) }],
    ['ends before its cue', { 3.1: agreeOn(3) }],
  ])('gives one result to scripted evidence that was queued in a lost round, when the next %s', async (_how, last) => {
    const script = [
      { after: { round: 1, exchange: 1 }, evidence: { id: 'rain', kind: 'water', value: 2 } },
      { after: { round: 2, exchange: last[3.1] ? 2 : 1 }, evidence: { id: 'more', kind: 'bags', value: 7 } },
    ];
    let failures = 0;
    const happens = (fault) => fault === 'failing check' && failures-- > 0;
    const story = new Story(last, { script, happens, limits: { protectAfterVoids: 1 } });
    while (story.find('evidence.queued').length === 0) await story.step(0);
    story.pending.length = 0;
    // The first reading of the inbox fails, so the evidence is still there when the next round starts.
    failures = 1;
    story.resume();
    await story.run();
    const ofMore = story.record.entries.filter(({ data }) => data.evidence?.id === 'more');
    expect(ofMore.map(({ type, round }) => `${type} ${round}`)).toEqual([
      'evidence.queued 2',
      'evidence.queued 3',
      'evidence.noted null',
    ]);
  });

  it('keeps evidence that was noted during an interrupted round out of the round that replaces it', async () => {
    const script = [{ after: { round: 1, exchange: 1 }, evidence: { id: 'more', kind: 'bags', value: 7 } }];
    const story = new Story({ 2.1: agreeOn(3) }, { script });
    const { bags } = story.record.situation.world;
    await story.run('exchange', 3);
    expect(story.find('evidence.noted')).toHaveLength(1);
    story.pending.length = 0;
    story.resume();
    await story.run('turns');
    expect(story.record.situation).toMatchObject({
      head: { openRound: 2 },
      world: { bags },
      noted: { world: { bags: 7 } },
    });
  });

  it('calls a person once too many rounds in a row have been interrupted', async () => {
    const story = new Story();
    for (let count = 0; count < LIMITS.interruptionsInARow; count++) {
      await story.run('turns');
      story.pending.length = 0;
      story.resume();
    }
    await story.run();
    expect(story.find('escalation.raised')).toMatchObject([
      { cause: 'fault', reason: expect.stringContaining('interrupted') },
    ]);
  });

  it("under another simulator refuses the old escalation's choice, and each version verifies its own stretch", async () => {
    const story = new Story({ 2.1: agreeOn(3) }, { limits: { exchanges: 1 } });
    await story.run();
    const forecast = (view, plan) => ({ ...levee.forecast(view, plan), metrics: { revised: 1 } });
    const newer = { ...levee, version: 'newer', forecast };
    story.resume(newer);
    await story.decide('d', 'hold').gives(`
      round 1 at version 1
      1.1: silence
      round 1 escalated
      escalation-1 for no-agreement
      system:simulator:2 bumps to version 2
      escalation-1 withdrawn
      round 2 at version 2
      2.1: a PROPOSE 3, a ACCEPT 3, b PROPOSE 3, b ACCEPT 3
      commit 3 by a, b
      round 2 committed`);
    expect(story.answers.get('d')).toContain('not open');

    const under = (...domains) => verifyRecord(story.exportRecord(), { domains });
    const last = story.record.entries.length;
    expect(under(levee, newer)).toMatchObject({ valid: true, forecasts: 'reproduced', unchecked: [] });
    expect(under(newer)).toMatchObject({ valid: true, forecasts: 'partial', unchecked: [{ fromSeq: 1, toSeq: 5 }] });
    expect(under(levee)).toMatchObject({
      valid: true,
      unchecked: [{ fromSeq: 6, toSeq: last, domainVersion: 'newer' }],
    });
    expect(under({ ...levee, version: 'newer' }).error.problem).toContain('does not reproduce its forecast');
  });

  it.each(['table/clinic', 'wildfire/road-closure', 'ship/flood-and-fire', 'dispatch/two-hacks'])(
    'ends %s as an undisturbed run does, wherever it stops',
    async (name) => {
      const { domain, scenario } = await loadScenario(name);
      const takeTurn = (view) => ({ messages: rulesJob.run(new Toolbox(domain, view, KEYS.agent(view.self.id))) });
      async function run(options) {
        const deployment = new Deployment({ domain, scenario, takeTurn, ...options });
        while (deployment.pending.length > 0) await deployment.step();
        const commits = deployment.record.entries.filter(({ type }) => type === 'plan.committed');
        return { deployment, course: [deployment.record.situation.outcome, commits.map(({ data }) => data.planHash)] };
      }
      const undisturbed = await run({});
      expect(undisturbed.course[0]).not.toBeNull();
      for (const seed of [1, 2]) {
        const random = seeded(seed);
        const happens = (fault) => fault === 'stop after an entry' && random.chance(0.2);
        const { deployment, course } = await run({ happens, pick: random.pick });
        expect(deployment.resumes).toBeGreaterThan(0);
        expect(course).toEqual(undisturbed.course);
        expect(verifyRecord(deployment.exportRecord(), { domains: [domain] })).toMatchObject({
          error: null,
          complete: true,
        });
      }
    },
  );
});
