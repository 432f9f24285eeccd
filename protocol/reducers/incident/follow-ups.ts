import type { ReducerState } from './state.ts';
import type { Transition } from './transition.ts';

export function wantAfterCommit({ setup }: ReducerState): ReducerState['want'] {
  return Object.keys(setup.afterCommit ?? {}).length > 0 ? 'follow-up' : 'time';
}

/** Only simulated time waits for it. Evidence and rounds do not. */
export function startFollowUp(t: Transition): boolean {
  const { stateVersion } = t.state;
  t.state.want = 'time';
  t.state.followingUp = stateVersion;
  t.effects.push({ type: 'follow-up', stateVersion });
  return true;
}

/** Best effort: the store refuses a feature's entry for an earlier state version anyway. */
export function stopFollowUp(t: Transition): void {
  if (t.state.followingUp) t.effects.push({ type: 'stop-follow-up' });
  t.state.followingUp = undefined;
}

export function followUpEnded({ state }: Transition, stateVersion: number, tokens: number): void {
  state.spent = { ...state.spent, tokens: state.spent.tokens + tokens };
  if (state.followingUp === stateVersion) state.followingUp = undefined;
}
