import { rulesJob } from '../../agents/rules/agent.ts';
import { Toolbox } from '../../agents/toolbox.ts';
import { compose, signMessage } from '../../protocol/compose.ts';
import { MESSAGE_KINDS } from '../../protocol/message.ts';
import { KEYS } from './deployment.ts';

export const TEMPERS = ['mute', 'failing', 'repetitive', 'reckless', 'erratic', 'forging', 'replaying', 'lossy'];

/** Gives `takeTurn` for agents whose temper `temperOf` names. Any other temper is the rule agent's. */
export function unrulyAgents(domain, random, temperOf) {
  const overheard = [];
  const sign = (view, speech, index) => signMessage(compose(domain, view, speech, index), KEYS.agent(view.self.id));
  const speak = (view, speeches) => speeches.map((speech, index) => sign(view, { text: '', ...speech }, index));
  const anyPlan = (view) =>
    random.pick([
      domain.hold(view.world),
      ...domain.search(view.world, { agent: view.self.id, concession: 1 }).slice(0, 5),
    ]);
  const acceptAll = (view) => view.tally.map(({ planHash }) => ({ kind: 'ACCEPT', planHash }));

  async function honest(view) {
    const tools = new Toolbox(domain, view, KEYS.agent(view.self.id));
    return rulesJob.run(tools);
  }

  const tempers = {
    mute: () => [],
    repetitive: (view) => speak(view, Array(2).fill({ kind: 'PROPOSE', plan: domain.hold(view.world) })),
    reckless: (view) => speak(view, [{ kind: 'PROPOSE', plan: anyPlan(view) }, ...acceptAll(view)]),
    erratic: (view) =>
      speak(
        view,
        random.times(1, 4, () => ({
          kind: random.pick(MESSAGE_KINDS),
          ...random.pick([{ plan: anyPlan(view) }, { planHash: random.pick(view.tally)?.planHash }, { plan: 7 }]),
          grounds: random.pick(['dry', 'cracks', 'need:a', 'score:a']),
          cites: random.pick([[], ['a:1'], ['b:position:1'], view.observations.map(({ id }) => id)]),
        })),
      ),
    // One acceptance of each plan in its own name under another's key, and one in another's name.
    forging(view) {
      const other = random.pick(view.roster.filter(({ id }) => id !== view.self.id));
      return speak(view, acceptAll(view)).flatMap(({ envelope }) => [
        signMessage(envelope, KEYS.agent(other.id)),
        signMessage({ ...envelope, from: other.id }, KEYS.agent(view.self.id)),
      ]);
    },
    replaying: async (view) => [
      ...(await honest(view)),
      ...random.times(1, 3, () => random.pick(overheard) ?? 'noise'),
    ],
    lossy: async (view) => (await honest(view)).filter(() => random.chance(0.6)),
  };

  return async (view) => {
    const temper = temperOf(view.self.id);
    const spend = { tokens: random.int(0, 100), activeMs: random.int(0, 50) };
    if (temper === 'failing') {
      return { ...spend, messages: [], failure: { reason: 'timeout', detail: 'No reply.', fatal: random.chance(0.1) } };
    }
    const messages = await (tempers[temper] ?? honest)(view);
    overheard.push(...messages);
    return { ...spend, messages };
  };
}
