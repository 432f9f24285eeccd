import type { Option } from './escalation.ts';

// Every escalation without a subject offers these two, even when the simulator is too broken to work out any other.

export const HOLD: Option = { id: 'hold', label: 'Order nothing new; what is under way goes on' };

export const RENEGOTIATE: Option = { id: 'renegotiate', label: 'Send it back to the agents for another round' };
