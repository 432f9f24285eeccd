import { rulesAgent } from '../../agents/rules/agent.ts';

/** A rule agent whose steps wait while `shouldWait(view)` holds, until `release()`. It notes the steps aborted meanwhile. */
export function heldAgent(shouldWait = (_view) => true) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const held = { waiting: [], aborted: [], release, step: undefined };
  held.step = async (view, transcript, context) => {
    if (shouldWait(view)) {
      held.waiting.push(view);
      context.signal.addEventListener('abort', () => held.aborted.push(view));
      await released;
    }
    return rulesAgent.step(view, transcript, context);
  };
  return held;
}

/** One agent takes its turns by `step`, and the others by the rules. */
export function oddOneOut(id, step) {
  return { step: (view, ...rest) => (view.self.id === id ? step(view, ...rest) : rulesAgent.step(view, ...rest)) };
}
