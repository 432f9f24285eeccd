import type { Domain } from '../protocol/domain.ts';
import { dispatch } from './dispatch/domain.ts';
import { ship } from './ship/domain.ts';
import { table } from './table/domain.ts';
import { wildfire } from './wildfire/domain.ts';

export const BUILT_IN_DOMAINS: readonly Domain[] = [table, wildfire, dispatch, ship];
