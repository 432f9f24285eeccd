export type * from '../domains/dispatch/picture-types.ts';
export type * from '../domains/external/picture-types.ts';
export type * from '../domains/ship/picture-types.ts';
export type * from '../domains/table/picture-types.ts';
export type * from '../domains/wildfire/picture-types.ts';
