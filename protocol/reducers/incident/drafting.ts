import type { IncidentState } from './state.ts';
import type { Transition } from './transition.ts';

export function wantAfterCommit({ brief }: IncidentState): IncidentState['want'] {
  return brief.audiences?.length ? 'advisories' : 'time';
}

/** Only simulated time waits for the drafts. Evidence and rounds do not. */
export function startDrafting(t: Transition): boolean {
  const { stateVersion, brief } = t.state;
  t.state.want = 'time';
  t.state.drafting = stateVersion;
  t.effects.push({ type: 'draft', stateVersion, audiences: brief.audiences ?? [] });
  return true;
}

/** Best effort: the store refuses a draft for an earlier state version anyway. */
export function stopDrafting(t: Transition): void {
  if (t.state.drafting) t.effects.push({ type: 'stop-drafting' });
  t.state.drafting = undefined;
}

export function draftingEnded({ state }: Transition, stateVersion: number, tokens: number): void {
  state.spent = { ...state.spent, tokens: state.spent.tokens + tokens };
  if (state.drafting === stateVersion) state.drafting = undefined;
}
