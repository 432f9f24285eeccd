import { dispatchView } from './dispatch/view.ts';
import { ExternalWorld } from './external/world.tsx';
import { shipView } from './ship/view.ts';
import { tableView } from './table/view.ts';
import type { DomainView } from './view.ts';
import { wildfireView } from './wildfire/view.ts';

const VIEWS = new Map<string, DomainView>([
  ['dispatch', dispatchView],
  ['external', { World: ExternalWorld }],
  ['ship', shipView],
  ['table', tableView],
  ['wildfire', wildfireView],
]);

export function domainView(domain: string): DomainView {
  return VIEWS.get(domain) ?? {};
}
