import { lastingPortIn } from '../../temporal/lasting-port.ts';

/** Apart from the embedded server's range. */
export const lastingPort = () => lastingPortIn(20_000, 30_000);
