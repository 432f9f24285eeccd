export const RECORD_FORMAT = 1;

/** The rules by which a round admits messages and breaks ties. Its `round.started` entry names them. */
export const PROTOCOL_VERSION = 2;
