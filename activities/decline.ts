import { Context } from '@temporalio/activity';
import type { Tip } from '../protocol/record/chain.ts';
import type { Dependencies } from './dependencies.ts';

/** A local activity has done nothing, and leaves its work to an ordinary one. */
export class Declined extends Error {}

export function declineIfLocal(): void {
  if (Context.current().info.isLocal) throw new Declined();
}

/**
 * A round hears of a pause only between workflow tasks, which local activities do not end. And a question to an outside
 * simulator that was cut short would have to be asked again.
 */
export async function declineIfUnfit({ store, simulators }: Dependencies, incidentId: string, tip: Tip): Promise<void> {
  if (!Context.current().info.isLocal) return;
  if (tip.head.paused || simulators.editionOf(await store.ledgers.at(incidentId, tip))) throw new Declined();
}
