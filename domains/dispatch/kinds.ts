export const UNIT_KINDS = ['ambulance', 'engine', 'police'] as const;
/** Most urgent first. */
export const SEVERITIES = ['life-threatening', 'urgent', 'routine'] as const;

export type UnitKind = (typeof UNIT_KINDS)[number];
export type Severity = (typeof SEVERITIES)[number];
