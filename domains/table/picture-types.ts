// The console imports this file, so it has types only.

export interface PicturedParty {
  id: string;
  threshold: number;
  /** Whether the other parties know its scores and threshold. */
  disclosed: boolean;
  /** By issue and then option, in the order of `issues`. */
  scores: number[][];
}

export interface PicturedDeal {
  choices: { issue: string; option: string }[];
  /** Each party's true score, in the order of `parties`. */
  totals: number[];
  /** The parties whose thresholds it meets. */
  supporters: string[];
  passes: boolean;
}

export interface TablePicture {
  issues: { id: string; options: string[]; withdrawn: string[] }[];
  parties: PicturedParty[];
  /** Of all the deals that use no withdrawn option. */
  dealCount: number;
  passingCount: number;
  /** At most 100: those that pass, and then those that fall least short of the thresholds. */
  deals: PicturedDeal[];
  /** The plan asked for, if it is a whole deal. */
  chosen: PicturedDeal | null;
}
