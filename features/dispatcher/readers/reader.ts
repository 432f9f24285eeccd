/** How likely it is, from 0 to 1, that some words affirm a statement, and that they deny it. They may do neither. */
export interface Belief {
  affirms: number;
  denies: number;
}

export interface Statement {
  id: string;
  text: string;
}

/** A model that holds words against statements. */
export interface Reader {
  kind: 'local' | 'claude' | 'openai';
  /** One belief for each statement. It throws if the model cannot be asked, or its answer cannot be read. */
  weigh(words: string, statements: Statement[]): Promise<Belief[]>;
}
